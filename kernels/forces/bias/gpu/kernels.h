/* Biases on a GPU. */

// clang-format off
#include "forces/gpu/adding.h"
#include "forces/bias/kernels.h"
// clang-format on

STARTS_EARLY(apply_biases)
GROUP_KERNEL void apply_biases(BIAS_PARAMETERS) {
  begin_adding(pass);
  let_next_launch_start();
  apply_biases_as(BIAS_ARGUMENTS, REPLICA, MEMBER, GROUP_SIZE);
  end_adding();
}
