// The host's view of the kernels of bonded terms.
#pragma once

#include "cpu/host.hpp"

namespace lockstep::kernel::host {

// clang-format off
#include "forces/bonded/kernels.h"
// clang-format on

using BondedSignature = void(WorkItem, BONDED_PARAMETERS);

}  // namespace lockstep::kernel::host
