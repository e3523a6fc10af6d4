#pragma once

#include "dynamics/host.hpp"
#include "state/device_state.hpp"

namespace lockstep {

inline Program pace_program() { return {"dynamics/adaptive_timestep/kernels.h", {}}; }

/// Finds how long a timestep the atoms' present velocities and forces allow.
class PaceGauge {
 public:
  explicit PaceGauge(DeviceState& state) : state_(state) {}

  /// Returns that of each replica, in which no atom may go further than its `max_moves` in a step.
  std::vector<double> allowed_timesteps(const std::vector<float>& max_moves);

 private:
  DeviceState& state_;
  Buffer<float> max_moves_{state_.device, state_.replica_count()};
  Buffer<u32> paces_{state_.device, state_.replica_count()};
  Kernel<decltype(kernel::host::find_pace)> find_{state_.device, pace_program(), "find_pace"};
};

}  // namespace lockstep
