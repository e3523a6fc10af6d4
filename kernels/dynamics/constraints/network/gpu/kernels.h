/* Constraint networks on a GPU. */

// clang-format off
#include "dynamics/library.h"
#include "dynamics/minimize/fire.h"
#include "dynamics/constraints/network/network.h"
// clang-format on

STARTS_EARLY(solve_networks)
GROUP_KERNEL void solve_networks(NETWORK_PARAMETERS) {
  await_earlier_launches();
  solve_network(NETWORK_ARGUMENTS, REPLICA, GROUP, MEMBER, GROUP_SIZE);
}
