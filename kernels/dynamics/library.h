/* What all kernels with a DynamicsRecord share, each file after those that it uses. */
// clang-format off
#include "dynamics/layout.h"
#include "dynamics/record.h"
#include "dynamics/zones/zones.h"
#include "dynamics/scaling.h"
#include "dynamics/box/changing_box.h"
#include "dynamics/drift_removal/drifts.h"
#include "dynamics/integrator/protocol_step.h"
#include "dynamics/integrator/kinetic_energy.h"
// clang-format on
