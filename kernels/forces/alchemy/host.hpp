// The host's view of the kernels of alchemy.
#pragma once

#include "forces/bonded/host.hpp"
#include "forces/named/host.hpp"
#include "forces/pme/host.hpp"

namespace lockstep::kernel::host {

#include "forces/alchemy/layout.h"

using PerturbedForcesSignature = void(WorkItem, ALCHEMY_PARAMETERS, u32, u32);
using CompareWindowsSignature = void(WorkItem, ALCHEMY_PARAMETERS, u32);
using SpreadPerturbedSignature = void(WorkItem, ALCHEMY_PARAMETERS, i32*, i32*, Replica*, u32);
using FinishPerturbedSignature = void(WorkItem, ALCHEMY_PARAMETERS, const float*, const float*, u32,
                                      u32);

}  // namespace lockstep::kernel::host
