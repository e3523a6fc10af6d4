// The host's view of the kernels of the mesh.
#pragma once

#include "cpu/host.hpp"

namespace lockstep::kernel::host {

// clang-format off
#include "forces/pme/layout.h"
// clang-format on

using SpreadSignature = void(WorkItem, SPREAD_PARAMETERS);
using TransformSignature = void(WorkItem, TRANSFORM_PARAMETERS);
using CoulombSignature = void(WorkItem, COULOMB_PARAMETERS);
using RunsSignature = void(WorkItem, RUNS_PARAMETERS);
using SpreadTilesSignature = void(WorkItem, SPREAD_TILES_PARAMETERS);
using FinishTilesSignature = void(WorkItem, COULOMB_PARAMETERS, WINDOW_PARAMETERS);

}  // namespace lockstep::kernel::host
