/* A GPU's kernel for the neuroevolution potential. */

// clang-format off
#include "forces/learned/gpu/environment.h"
#include "forces/nep/layout.h"
#include "forces/nep/energy.h"
// clang-format on

STARTS_EARLY(nep_forces)
GROUP_KERNEL_FOR(1) void nep_forces(LEARNED_PARAMETERS, NEP_PARAMETERS) {
  EVALUATE_ATOM(nep_energy(&around, NEP_ARGUMENTS));
}
