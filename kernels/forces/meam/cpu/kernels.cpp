// The CPU's kernel for the modified embedded-atom method.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/meam/cpu/kernels.cpp"
#include "cpu/each_target.h"

#define ROOM_FOR(neighbors) ((neighbors) + 1u)

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
#include "forces/learned/cpu/prelude.h"
#include "forces/meam/layout.h"
#include "forces/meam/energy.h"
// clang-format on

static void meam_forces(WorkRange range, LEARNED_PARAMETERS, MEAM_PARAMETERS) {
  evaluate_atoms(range, LEARNED_ARGUMENTS, [&](Environment& around) HWY_ATTR HWY_NOINLINE {
    around.totals.energy = meam_energy(&around, MEAM_ARGUMENTS);
  });
}

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"meam_forces", Entry<meam_forces>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
