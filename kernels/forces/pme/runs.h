/* Packing and unpacking the parts of a mesh that ranks send each other. */

#include "forces/pme/layout.h"

FUNCTION void move_words(OUT(u32, array), OUT(u32, packed), u32 length, u32 stride, u32 member,
                         u32 team, u32 move) {
  if (move == RUNS_PACK) {
    for (u64 n = member; n < length; n += team) packed[n] = array[n * stride];
  } else if (move == RUNS_UNPACK) {
    for (u64 n = member; n < length; n += team) array[n * stride] = packed[n];
  } else {
    for (u64 n = member; n < length; n += team) array[n * stride] += packed[n];
  }
}

/* A team of items takes a run. The runs of one launch must not write the same word. */
KERNEL void move_runs(WORK_ITEM RUNS_PARAMETERS) {
  if (ITEM / team >= count) return;
  const MeshRun run = runs[first + ITEM / team];
  if (team == 1u && stride == 1u) {
    /* A CPU's compiler vectorises this case. */
    move_words(array + run.place, packed + (run.packed + shift), run.length, 1u, 0u, 1u, move);
  } else {
    move_words(array + run.place, packed + (run.packed + shift), run.length, stride, ITEM % team,
               team, move);
  }
}
