#pragma once

#include "engine/batch_controller.hpp"

namespace lockstep {

struct BenchmarkResult {
  double steps_per_second = 0;  ///< The median of three timings.
  double spread = 0;            ///< Their range, over the median.
  double startup_seconds = 0;   ///< To load the kernels, send the atoms and find their forces.
  u64 hash = 0;                 ///< After the warm-up, summed over the replicas.
  Tuning tuning;
  u32 rebuild_interval = 0;
  u64 device_bytes = 0;
  Profile profile;
  u64 profiled_steps = 0;
};

constexpr u64 warm_up_steps = 200;

/// Times the first stage of these replicas, with no output, after a warm-up and after the tuner has
/// settled. Their systems must have begun that stage. Each timing takes at least `seconds`.
BenchmarkResult run_benchmark(Device& device, std::span<const Model* const> models, double seconds,
                              bool with_profile);

}  // namespace lockstep
