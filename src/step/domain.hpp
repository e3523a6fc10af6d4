#pragma once

#include <span>

#include "step/device_state.hpp"
#include "step/tuning.hpp"

namespace lockstep {

/// The part of space that one rank owns. This base is all of space, so it has little to do.
class Domain {
 public:
  virtual ~Domain() = default;

  /// Whether space is shared out among ranks. They all then make each of the calls below together.
  virtual bool split() const { return false; }

  /// Throws InputError if the ranks cannot run with their tunings.
  virtual void check(const Tuning& /*tuning*/) {}

  /// Replaces the atoms with this rank's share of each replica.
  virtual void upload(DeviceState& state, std::span<const System* const> systems) {
    state.upload(systems);
  }

  /// The atoms of all ranks, in id order.
  virtual std::vector<System> download(const DeviceState& state) { return state.download(); }

  /// Hands atoms to their new owners and renews the copies, before a list is built. It resizes the
  /// state, and leaves sending the records to the caller.
  virtual void migrate(DeviceState& /*state*/) {}

  /// Brings the copies of other ranks' atoms up to date, before forces are computed.
  virtual void exchange(DeviceState& /*state*/) {}

  /// Adds each word over all ranks.
  virtual void sum(std::span<i64> /*words*/) {}

  /// Makes the flags those of all ranks, but for the room that this rank's list lacked.
  virtual void combine(kernel::Flags& /*flags*/) {}
};

}  // namespace lockstep
