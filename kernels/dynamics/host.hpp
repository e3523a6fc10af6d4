// The host's view of the kernels of dynamics.
#pragma once

#include "cpu/host.hpp"

namespace lockstep::kernel::host {

// clang-format off
#include "dynamics/kernels.h"
#include "dynamics/constraints/layout.h"
#include "dynamics/constraints/solver.h"
#include "dynamics/constraints/constrained_motion.h"
#include "dynamics/constraints/virial.h"
#include "dynamics/minimize/fire.h"
#include "dynamics/minimize/descent.h"
#include "dynamics/minimize/band.h"
#include "dynamics/minimize/constrained_descent.h"
#include "dynamics/constraints/network/layout.h"
#include "dynamics/virtual_sites/kernels.h"
#include "dynamics/swaps/trade.h"
#include "dynamics/adaptive_timestep/pace.h"
// clang-format on

using NetworkSignature = void(WorkItem, NETWORK_PARAMETERS);

}  // namespace lockstep::kernel::host
