/* A GPU's kernel for the angular-dependent potential. */

// clang-format off
#include "forces/learned/gpu/environment.h"
#include "forces/adp/layout.h"
#include "forces/adp/energy.h"
// clang-format on

STARTS_EARLY(adp_forces)
GROUP_KERNEL_FOR(8) void adp_forces(LEARNED_PARAMETERS, ADP_PARAMETERS) {
  bool beyond = false;
  EVALUATE_ATOM(adp_energy(&around, ADP_ARGUMENTS, &beyond));
  if (beyond) report_warning(replicas + REPLICA, pass.fault, 0u);
}
