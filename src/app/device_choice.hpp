// From the command line's options to devices.
#pragma once

#include "app/commands.hpp"
#include "app/known_cases.hpp"

namespace lockstep {

/// Opens the device that the options ask for, and says which it is. One that fails its self-test is
/// an error if it was asked for, and is otherwise passed over with a warning.
std::unique_ptr<Device> open_tested_device(const Options& options);

/// The best device of each of `backends`, or else every device.
std::vector<DeviceRequest> listed_devices(Options options);

/// Makes reading a deck throw ResourceError for a system that the options' device has no room for.
DeckContext context_for_device(const Options& options);

}  // namespace lockstep
