#pragma once

#include "device/device.hpp"
#include "model/build/room.hpp"

namespace lockstep {

/// Throws ResourceError, with the size needed, if the device or the job's memory cannot hold a
/// rank's part of a run of this system.
void require_room_on(const DeviceInfo& device, const SystemSize& size, u32 ranks,
                     bool first = true);

}  // namespace lockstep
