/* Every function that kernels share, each file after those that it uses. The files have no include
   guards: the CPU compiles them once for each instruction set. */

// clang-format off
#include "physics/rounded.h"
#include "physics/elementary.h"
#include "physics/random.h"
#include "physics/formulas.h"
#include "physics/dynamics.h"
#include "common/separation.h"
#include "common/totals.h"
#include "common/cells.h"
#include "common/ownership.h"
#include "common/list.h"
#include "common/motion.h"
#include "common/force_library.h"
// clang-format on
