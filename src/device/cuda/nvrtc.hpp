// NVIDIA's run-time compiler, which needs no GPU. Each function throws ResourceError if it is
// missing.
#pragma once

#include <string>

#include "device/device.hpp"

namespace lockstep::cuda {

/// Such as 13000 for 13.0, like the driver's.
int nvrtc_version();

/// Machine code for a compute capability such as 90. For a GPU that is newer than the compiler, it
/// is PTX, which the driver finishes.
std::string compile(const Program& program, int capability);

/// The same, through the kernel cache.
std::string cached_compile(const Program& program, int capability);

}  // namespace lockstep::cuda
