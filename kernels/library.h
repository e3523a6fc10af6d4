/* Every function that kernels share, each file after those that it uses. The files have no include
   guards: the CPU compiles them once for each instruction set. */

// clang-format off
#include "math/rounded.h"
#include "math/elementary.h"
#include "math/random.h"
#include "forces/pair/formulas.h"
#include "dynamics/integrator/verlet.h"
#include "state/separation.h"
#include "state/totals.h"
#include "state/faults.h"
#include "neighbor/cells.h"
#include "state/ownership.h"
#include "neighbor/list.h"
#include "math/axes.h"
#include "math/twist.h"
#include "dynamics/integrator/motion.h"
#include "dynamics/integrator/plain_step.h"
#include "forces/pair/kinds.h"
#include "forces/eam/embedding.h"
#include "forces/finalize.h"
#include "forces/chunk_sums.h"
#include "forces/pair/pair_sum.h"
// clang-format on
