// The CPU's kernels for the neuroevolution potential.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/nep/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "forces/learned/cpu/scalar.h"
}  // namespace scalar

#include "cpu/lanes.h"
#include "cpu/records.h"
#include "cpu/entry.h"
#include "forces/learned/cpu/environment.h"
#include "forces/nep/layout.h"
#include "forces/nep/energy.h"
// clang-format on

/* Each vector's private arrays end with this call. */
static HWY_NOINLINE void evaluate_nep(Environment& around, NEP_PARAMETERS) {
  around.totals.energy = nep_energy(&around, NEP_ARGUMENTS);
}

static void nep_forces(WorkRange range, LEARNED_PARAMETERS, NEP_PARAMETERS) {
  evaluate_atoms(range, LEARNED_ARGUMENTS,
                 [&](Environment& around) HWY_ATTR { evaluate_nep(around, NEP_ARGUMENTS); });
}

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"nep_forces", Entry<nep_forces>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
