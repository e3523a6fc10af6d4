/* The kernels of a run with a DynamicsRecord. They are a program of their own, so that other runs
   do not compile them. */
// clang-format off
#include "dynamics/library.h"
#include "dynamics/thermostat/thermostats.h"
#include "dynamics/box/barostat.h"
#include "dynamics/box/open_faces.h"
#include "dynamics/couple.h"
#include "dynamics/integrator/protocol_kernels.h"
#include "dynamics/fields/walls.h"
#include "dynamics/fields/restraints.h"
#include "dynamics/fields/indenter.h"
#include "dynamics/fields/fields.h"
// clang-format on
