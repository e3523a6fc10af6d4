// The host's view of the kernels of learned potentials.
#pragma once

#include "cpu/host.hpp"

namespace lockstep::kernel::host {

#include "forces/learned/layout.h"

using NeighborRowsSignature = void(WorkItem, NEIGHBOR_PARAMETERS);

}  // namespace lockstep::kernel::host
