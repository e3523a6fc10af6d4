// The CPU's kernels for pairs of charges.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/coulomb/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
}  // namespace scalar

#include "forces/pair/cpu/pair_library.h"
#include "forces/coulomb/cpu/charged_rows.h"
// clang-format on

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"charged_energies", Entry<pair_energies<POTENTIAL_CHARGED>>::run},
                      {"charged_forces", Entry<charged_forces>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
