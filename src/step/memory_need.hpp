#pragma once

#include "device/device.hpp"

namespace lockstep {

/// Throws ResourceError, with the size needed, if no list and no skin would let the device hold so
/// many atoms with so many others within the cutoff of each.
void require_room_on(const DeviceInfo& device, double atoms, double neighbors);

}  // namespace lockstep
