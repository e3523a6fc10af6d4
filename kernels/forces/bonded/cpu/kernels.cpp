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

/* It tells the compiler the number of atoms, and that there is no tally and no cap. */
template <u32 atoms>
HWY_INLINE void add_ordinary_term(BONDED_PARAMETERS, u32 replica, u32 number, i64* sums) {
  if (scalar::atoms_of_kind(records[number].kind) != atoms) __builtin_unreachable();
  pass.actions = 0;
  scalar::add_bonded_term(BONDED_ARGUMENTS, replica, number, sums, atoms);
}

/* An item is a chunk. */
static void bonded_forces(WorkItem work, BONDED_PARAMETERS) {
  i64 sums[3 * CHUNK_ATOMS] = {};
  const bool ordinary = (pass.actions & (TALLY | CAP_FORCES)) == 0;
  for (u32 number = work.item * CHUNK_TERMS;
       number < std::min((work.item + 1) * CHUNK_TERMS, count); ++number) {
    const u32 atoms = ordinary ? scalar::atoms_of_kind(records[number].kind) : 0;
    if (atoms == 2) {
      add_ordinary_term<2>(BONDED_ARGUMENTS, work.replica, number, sums);
    } else if (atoms == 3) {
      add_ordinary_term<3>(BONDED_ARGUMENTS, work.replica, number, sums);
    } else if (atoms == 4) {
      add_ordinary_term<4>(BONDED_ARGUMENTS, work.replica, number, sums);
    } else {
      scalar::add_bonded_term(BONDED_ARGUMENTS, work.replica, number, sums, MOST_TERM_ATOMS);
    }
  }
  scalar::add_chunk_sums(
      forces, slots_by_id + replicas[work.replica].first_slot + first_ids[work.item], sums, 0, 1);
}

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"bonded_forces", Entry<bonded_forces>::run},
                      {"finalize_shares", Entry<scalar::finalize_shares>::run},
                      {"find_first_ids", Entry<scalar::find_first_ids>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
