/* Bonded terms on a GPU. A group takes a chunk. */
#include "forces/bonded/kernels.h"
#include "forces/gpu/chunk.h"

STARTS_EARLY(bonded_forces)
GROUP_KERNEL void bonded_forces(BONDED_PARAMETERS) {
  SHARED i64 sums[3u * CHUNK_ATOMS];
  begin_chunk(sums, pass);
  FOR_CHUNK_TERMS(number, count)
  add_bonded_term(BONDED_ARGUMENTS, REPLICA, number, sums, MOST_TERM_ATOMS);
  end_chunk(forces, slots_by_id + replicas[REPLICA].first_slot + first_ids[GROUP], sums);
}
