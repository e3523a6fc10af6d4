// The host's view of the kernel of excluded pairs.
#pragma once

#include "forces/pme/host.hpp"

namespace lockstep::kernel::host {

#include "forces/coulomb/layout.h"

using ExcludedPairsSignature = void(WorkItem, EXCLUDED_PAIRS_PARAMETERS);

}  // namespace lockstep::kernel::host
