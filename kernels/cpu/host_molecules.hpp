// host.hpp for the kernels of molecules.
#pragma once

#include "cpu/host_control.hpp"

namespace lockstep::kernel::host {

// clang-format off
#include "common/molecule_kernels.h"
#include "physics/constraints.h"
#include "common/constrained_motion.h"
#include "common/constraint_forces.h"
// clang-format on

using SpreadSignature = void(WorkItem, SPREAD_PARAMETERS);
using TransformSignature = void(WorkItem, TRANSFORM_PARAMETERS);
using CoulombSignature = void(WorkItem, COULOMB_PARAMETERS);
using SpreadTilesSignature = void(WorkItem, SPREAD_TILES_PARAMETERS);
using FinishTilesSignature = void(WorkItem, COULOMB_PARAMETERS, WINDOW_PARAMETERS);

}  // namespace lockstep::kernel::host
