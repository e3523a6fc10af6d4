#pragma once

#include "cpu/host.hpp"
#include "device/kernel.hpp"
#include "step/device_state.hpp"
#include "step/domain.hpp"

namespace lockstep {

/// The totals of each replica. Samples of them stay on the device until their batch has ended.
class Tally {
 public:
  static constexpr u32 most_samples = 256;

  /// `entries` is the number in the force field.
  Tally(DeviceState& state, u32 entries);

  /// What force kernels add their energies and virials to.
  const Buffer<i64>& stripes() const { return stripes_; }
  u32 total_count() const { return total_count_; }

  /// Queues adding the kinetic energy to what the forces tallied, and keeping it all as a sample.
  void take_sample(u32 sample);

  /// The first `count` samples, each with the totals of every replica.
  std::vector<std::vector<Totals>> fetch(u32 count, Domain& domain) const;

 private:
  u32 words() const { return 2 * total_count_ * state_.replica_count(); }

  DeviceState& state_;
  u32 total_count_;
  Kernel<decltype(kernel::host::tally_kinetic)> tally_kinetic_;
  Kernel<decltype(kernel::host::collect_sample)> collect_sample_;
  Buffer<i64> stripes_;
  Buffer<i64> samples_;
};

}  // namespace lockstep
