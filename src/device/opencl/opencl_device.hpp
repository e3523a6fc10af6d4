#pragma once

#include <memory>
#include <vector>

#include "device/device.hpp"

namespace lockstep {

/// Of all platforms, in the loader's order. Throws ResourceError, with the reason, if there are
/// none.
std::vector<DeviceInfo> opencl_devices();

/// The device keeps to the limits in `info`, which may be lower than its own. With `baseline`, it
/// uses no extension and no optional feature.
std::unique_ptr<Device> open_opencl_device(const DeviceInfo& info, bool baseline = false);

}  // namespace lockstep
