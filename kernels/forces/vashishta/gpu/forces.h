/* A GPU's kernel for Vashishta's potential. */

// clang-format off
#include "forces/learned/gpu/environment.h"
#include "forces/vashishta/layout.h"
#include "forces/vashishta/energy.h"
// clang-format on

STARTS_EARLY(vashishta_forces)
GROUP_KERNEL_FOR(8) void vashishta_forces(LEARNED_PARAMETERS, VASHISHTA_PARAMETERS) {
  EVALUATE_ATOM(vashishta_energy(&around, VASHISHTA_ARGUMENTS));
}
