// The CPU's kernels for constraints.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/constraints/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "dynamics/constraints/kernels.h"
}  // namespace scalar

using scalar::ConstraintGroup;
using scalar::DynamicsRecord;
#include "cpu/lanes.h"
#include "cpu/records.h"
#include "cpu/entry.h"
#include "dynamics/integrator/cpu/thermalize.h"
#include "dynamics/integrator/cpu/motion.h"
#include "dynamics/constraints/solver.h"
#include "dynamics/constraints/cpu/rigid_water.h"
// clang-format on

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"add_constraint_virial", Entry<scalar::add_constraint_virial>::run},
                      {"move_constrained", Entry<move_constrained>::run},
                      {"project_descent", Entry<scalar::project_descent>::run},
                      {"restore_descent", Entry<scalar::restore_descent>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
