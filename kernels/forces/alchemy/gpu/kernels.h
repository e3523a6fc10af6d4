/* Alchemy on a GPU. */

// clang-format off
#include "forces/gpu/adding.h"
#include "forces/alchemy/kernels.h"
// clang-format on
