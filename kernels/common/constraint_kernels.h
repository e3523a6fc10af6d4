/* The kernels of a run with constraints, each file after those that it uses. */

// clang-format off
#include "common/control_layout.h"
#include "common/molecule_layout.h"
#include "common/control.h"
#include "common/guided_motion.h"
#include "physics/constraints.h"
#include "common/constrained_motion.h"
#include "common/constraint_forces.h"
// clang-format on
