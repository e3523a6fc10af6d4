// summary.json.
#pragma once

#include "cli/program.hpp"
#include "device/device.hpp"
#include "model/model.hpp"

namespace lockstep {

/// The fields that every summary begins with.
Json summary_head(const DeviceInfo& device, u32 ranks);

/// Those, and how far a run that began as `model` has come in so many seconds.
Json summary_of(const Model& model, const DeviceInfo& device, u32 ranks, u64 step, double time,
                double seconds);

}  // namespace lockstep
