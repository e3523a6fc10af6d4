// The CPU's kernel for Vashishta's potential.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/vashishta/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
#include "forces/learned/cpu/prelude.h"
#include "forces/vashishta/layout.h"
#include "forces/vashishta/energy.h"
// clang-format on

static void vashishta_forces(WorkRange range, LEARNED_PARAMETERS, VASHISHTA_PARAMETERS) {
  evaluate_atoms(range, LEARNED_ARGUMENTS, [&](Environment& around) HWY_ATTR HWY_NOINLINE {
    around.totals.energy = vashishta_energy(&around, VASHISHTA_ARGUMENTS);
  });
}

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"vashishta_forces", Entry<vashishta_forces>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
