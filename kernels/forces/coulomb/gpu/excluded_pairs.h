/* The forces of excluded pairs on a GPU, each computed once. A group takes a chunk. */
// clang-format off
#include "forces/pme/layout.h"
#include "forces/coulomb/layout.h"
#include "forces/coulomb/exclusions.h"
#include "forces/gpu/chunk.h"
// clang-format on

STARTS_EARLY(correct_excluded_pairs)
GROUP_KERNEL void correct_excluded_pairs(EXCLUDED_PAIRS_PARAMETERS) {
  SHARED i64 sums[3u * CHUNK_ATOMS];
  begin_chunk(sums, pass);
  pass = with_known_terms(pass);
  GLOBAL Replica* replica = replicas + REPLICA;
  GLOBAL const u32* slots = slots_by_id + replica->first_slot;
  const u32 first_id = links[2u * CHUNK_TERMS * GROUP];
  FOR_CHUNK_TERMS(number, count) {
    const u32 id = links[2u * number], other_id = links[2u * number + 1u];
    const u32 one = slots[id], other = slots[other_id];
    const Vector d = separation(replica->box, 1u, positions[one], positions[other]);
    const PairTerm term =
        excluded_term(pass.form, screening_of(pass.form, (GLOBAL const Cubic*)table), mesh,
                      positions[one], positions[other], d);
    const Vector force = times(term.force_over_r, d);
    if (within_force_limit(force, 0u)) {
      add_in_chunk(sums, id - first_id, forces + one, rounded_force(force));
      add_in_chunk(sums, other_id - first_id, forces + other, negated_force(rounded_force(force)));
    } else {
      report_fault(replica, FAULT_PAIR_FORCE, id, pass.elapsed);
    }
  }
  end_chunk(forces, slots + first_id, sums);
}
