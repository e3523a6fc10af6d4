#pragma once

#include "engine/stepper.hpp"
#include "engine/tuner.hpp"
#include "engine/tuning_memory.hpp"

namespace lockstep {

/// Keeps a Stepper at its best speed: sizes its batches by the clock, and runs the tuner's trials.
class BatchController {
 public:
  BatchController(Device& device, std::span<const Model* const> models, Domain& domain);

  Stepper& stepper() { return stepper_; }
  const Stepper& stepper() const { return stepper_; }
  bool settled() const { return tuner_.settled(); }

  /// Like Stepper::advance. Trials may cost 2% of the time that `run_steps` steps take, in all.
  std::vector<Sample> advance(u64 most, u64 run_steps,
                              const std::function<bool(u64 step)>& sampled);

  /// Ends the search, with the best tuning so far.
  void stop_tuning();

 private:
  void tune(double seconds, u64 steps, u64 run_steps);

  Device& device_;
  Performance fixed_;
  TuningMemory memory_;
  Stepper stepper_;
  double least_skin_;
  Tuner tuner_;
  u32 batch_steps_;
  u32 settled_interval_ = 0;  ///< Between rebuilds, when the tuner last looked.
  double lost_seconds_ = 0;
  double timed_seconds_ = 0;
  u64 timed_steps_ = 0;
  bool tuning_;
};

}  // namespace lockstep
