/* The kernels for forces that are the same on every device. */

#include "common/wide_pair_forces.h"
