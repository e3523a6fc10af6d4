// clang-format off
#include "dynamics/library.h"
#include "dynamics/adaptive_timestep/pace.h"
// clang-format on
