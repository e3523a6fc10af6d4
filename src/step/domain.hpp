#pragma once

#include <span>

#include "step/device_state.hpp"

namespace lockstep {

/// The part of space that one rank owns. This base is all of space, so it has nothing to do.
class Domain {
 public:
  virtual ~Domain() = default;

  /// Brings the copies of other ranks' atoms up to date, before forces are computed.
  virtual void exchange(DeviceState& /*state*/) {}

  /// Adds each word over all ranks.
  virtual void sum(std::span<i64> /*words*/) {}
};

}  // namespace lockstep
