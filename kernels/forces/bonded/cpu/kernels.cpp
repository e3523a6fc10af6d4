// The CPU's kernels for bonded terms.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/bonded/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "forces/bonded/kernels.h"
}  // namespace scalar
#include "cpu/entry.h"
// clang-format on

using scalar::BondedRecord;

/* An item is a chunk. */
static void bonded_forces(WorkItem work, BONDED_PARAMETERS) {
  i64 sums[3 * CHUNK_ATOMS] = {};
  for (u32 number = work.item * CHUNK_TERMS;
       number < std::min((work.item + 1) * CHUNK_TERMS, count); ++number)
    scalar::add_bonded_term(BONDED_ARGUMENTS, work.replica, number, sums);
  scalar::add_chunk_sums(
      forces, slots_by_id + replicas[work.replica].first_slot + first_ids[work.item], sums, 0, 1);
}

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"bonded_forces", Entry<bonded_forces>::run},
                      {"finalize_shares", Entry<scalar::finalize_shares>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
