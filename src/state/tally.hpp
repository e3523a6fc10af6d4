#pragma once

#include "cpu/host.hpp"
#include "device/kernel.hpp"
#include "state/device_state.hpp"

namespace lockstep {

inline Program collect_program(u32 group_size) {
  return {"state/gpu/collect.h", {{"GROUP_SIZE", std::to_string(group_size)}}};
}

/// In quanta.
inline i128 total_of(std::span<const i64> words, std::size_t index) {
  return words[2 * index] * (i128{1} << 32) + words[2 * index + 1];
}

/// The totals of each replica. Samples of them stay on the device until their batch has ended.
class Tally {
 public:
  /// There is room for one more, which is not for output.
  static constexpr u32 most_samples = 256;

  /// A replica's totals are its two tensors, its heat flux, the energy of each entry of the force
  /// field, and the quantities that those name. `extras` more follow, and the last `running` of
  /// those are not emptied by a sample.
  Tally(DeviceState& state, const ForceField& force_field, u32 extras = 0, u32 running = 0);

  /// What force kernels add their energies and virials to.
  const Buffer<i64>& stripes() const { return stripes_; }
  const Buffer<i64>& samples() const { return samples_; }
  /// Of one replica.
  u32 total_count() const { return total_count_; }
  u32 first_quantity() const { return first_quantity_; }
  u32 first_extra() const { return first_extra_; }
  /// Of one sample.
  u32 words() const { return 2 * total_count_ * state_.replica_count(); }

  // These queue work.
  void clear() { stripes_.clear(); }

  /// Keeps all that has been tallied, on all ranks, as a sample.
  void collect(u32 sample);

  /// The words of the first `count` samples, replica by replica.
  std::vector<i64> fetch(u32 count) const;
  /// From the words of one replica in one sample. It leaves out the extras.
  Totals totals_from(std::span<const i64> words, u32 replica) const;

 private:
  DeviceState& state_;
  std::vector<ForceQuantity> quantities_;
  u32 first_quantity_;
  u32 first_extra_;
  u32 total_count_;
  u32 first_running_;

  Kernel<kernel::host::CollectSignature> collect_sample_;
  Buffer<i64> stripes_;
  Buffer<i64> samples_;
};

}  // namespace lockstep
