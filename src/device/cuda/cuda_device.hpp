#pragma once

#include <memory>
#include <vector>

#include "device/device.hpp"

namespace lockstep {

/// Throws ResourceError, with the reason, if there are none that can be used.
std::vector<DeviceInfo> cuda_devices();

std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info);

}  // namespace lockstep
