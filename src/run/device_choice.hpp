// Choosing the device of a run, and testing it before it is used.
#pragma once

#include <span>

#include "deck/deck.hpp"
#include "device/registry.hpp"
#include "parallel/transport.hpp"
#include "run/job.hpp"

namespace lockstep {

/// Returns nothing for "auto", and for any other name that is not a back end's.
std::optional<Backend> backend_named(std::string_view name);

/// A device that fails its self-test is an error if it was asked for, and is otherwise passed over
/// with a warning. The front end also gets a note of the device that is used.
std::unique_ptr<Device> open_tested_device(DeviceRequest request, FrontEnd& front_end);

/// Chooses this rank's back end, device and threads. The ranks of a node take the listed requests
/// in turn, and those with the same back end take its GPUs in turn.
DeviceRequest device_for_rank(std::span<const DeviceRequest> listed, const World* world);

/// Makes reading a deck throw ResourceError for a system that the device has no room for.
DeckContext context_for_device(const DeviceRequest& request, u32 ranks = 1, bool first = true);

}  // namespace lockstep
