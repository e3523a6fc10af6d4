/* A group takes a chunk of terms. */
#include "forces/gpu/adding.h"

FUNCTION void begin_chunk(LOCAL i64* sums, ForcePass pass) {
  for (u32 word = MEMBER; word < 3u * CHUNK_ATOMS; word += GROUP_SIZE) sums[word] = 0;
  group_barrier();
  begin_adding(pass);
  let_next_launch_start();
}

#define FOR_CHUNK_TERMS(number, count)                   \
  ROLLED for (u32 number = GROUP * CHUNK_TERMS + MEMBER; \
              number < min((GROUP + 1u) * CHUNK_TERMS, count); number += GROUP_SIZE)

FUNCTION void end_chunk(GLOBAL Force* forces, GLOBAL const u32* slots, LOCAL const i64* sums) {
  group_barrier();
  add_chunk_sums(forces, slots, sums, MEMBER, GROUP_SIZE);
  end_adding();
}
