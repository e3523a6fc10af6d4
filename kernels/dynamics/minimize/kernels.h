/* The minimiser's kernels, each file after those that it uses. */
// clang-format off
#include "dynamics/library.h"
#include "dynamics/minimize/fire.h"
#include "dynamics/minimize/descent.h"
#include "dynamics/minimize/band.h"
// clang-format on
