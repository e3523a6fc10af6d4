// The CPU's kernels for the atomic cluster expansion.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/ace/cpu/kernels.cpp"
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
#include "math/logarithm.h"
#include "forces/learned/cpu/environment.h"
#include "forces/ace/layout.h"
#include "forces/ace/energy.h"
// clang-format on

/* Each vector's private arrays end with this call. */
static HWY_NOINLINE void evaluate_ace(Environment& around, ACE_PARAMETERS) {
  around.totals.energy = ace_energy(&around, ACE_ARGUMENTS);
}

static void ace_forces(WorkRange range, LEARNED_PARAMETERS, ACE_PARAMETERS) {
  evaluate_atoms(range, LEARNED_ARGUMENTS,
                 [&](Environment& around) HWY_ATTR { evaluate_ace(around, ACE_ARGUMENTS); });
}

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"ace_forces", Entry<ace_forces>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
