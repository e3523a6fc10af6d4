// The CPU's kernel for the angular-dependent potential.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/adp/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
#include "forces/learned/cpu/prelude.h"
#include "forces/adp/layout.h"
#include "forces/adp/energy.h"
// clang-format on

static void adp_forces(WorkRange range, LEARNED_PARAMETERS, ADP_PARAMETERS) {
  bool beyond = false;
  evaluate_atoms(range, LEARNED_ARGUMENTS, [&](Environment& around) HWY_ATTR HWY_NOINLINE {
    around.totals.energy = adp_energy(&around, ADP_ARGUMENTS, &beyond);
  });
  if (beyond) scalar::report_warning(replicas + range.replica, pass.fault, 0u);
}

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"adp_forces", Entry<adp_forces>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
