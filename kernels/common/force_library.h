/* The functions that the kernels for forces share. */

// clang-format off
#include "common/kinds.h"
#include "common/embedding.h"
#include "common/force_delivery.h"
#include "common/pair_sum.h"
// clang-format on
