// The host's view of the kernels of biases.
#pragma once

#include "forces/named/host.hpp"

namespace lockstep::kernel::host {

#include "forces/bias/layout.h"

using BiasSignature = void(WorkItem, BIAS_PARAMETERS);
using HillSignature = void(WorkItem, HILL_PARAMETERS);

}  // namespace lockstep::kernel::host
