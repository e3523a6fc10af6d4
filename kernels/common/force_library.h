/* The functions that the kernels for forces share. */

#include "common/pair_sum.h"
