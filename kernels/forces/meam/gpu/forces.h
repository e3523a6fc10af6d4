/* A GPU's kernel for the modified embedded-atom method. */

#define ROOM_FOR(neighbors) ROW_ROOM

// clang-format off
#include "forces/learned/gpu/environment.h"
#include "forces/meam/layout.h"
#include "forces/meam/energy.h"
// clang-format on

STARTS_EARLY(meam_forces)
GROUP_KERNEL_FOR(8) void meam_forces(LEARNED_PARAMETERS, MEAM_PARAMETERS) {
  EVALUATE_ATOM(meam_energy(&around, MEAM_ARGUMENTS));
}
