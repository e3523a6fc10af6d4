// The host's view of the kernels of named atoms.
#pragma once

#include "cpu/host.hpp"

namespace lockstep::kernel::host {

#include "forces/named/layout.h"

using NamedSignature = void(WorkItem, NAMED_PARAMETERS);

}  // namespace lockstep::kernel::host
