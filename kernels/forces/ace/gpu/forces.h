/* A GPU's kernel for the atomic cluster expansion. */

// clang-format off
#include "forces/learned/gpu/environment.h"
#include "forces/ace/layout.h"
#include "forces/ace/energy.h"
// clang-format on

STARTS_EARLY(ace_forces)
GROUP_KERNEL_FOR(1) void ace_forces(LEARNED_PARAMETERS, ACE_PARAMETERS) {
  EVALUATE_ATOM(ace_energy(&around, ACE_ARGUMENTS));
}
