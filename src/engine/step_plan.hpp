#pragma once

#include "dynamics/dynamics.hpp"
#include "engine/force_plan.hpp"

namespace lockstep {

/// Turns the operations of one batch of steps into launches. It holds the forces and the second
/// half-kick back until it sees what follows them, and so does as much in one launch as it can.
class StepPlan {
 public:
  /// The forces that are stored must be those of the present positions.
  StepPlan(const ForcePlan& forces, const Dynamics& dynamics, Tally& tally)
      : forces_(forces), dynamics_(dynamics), integrator_(dynamics.integrator()), tally_(tally) {}

  bool has_room_for_a_sample() const { return samples_ < Tally::most_samples; }

  /// Lets the thermostats and the barostat act, if it is their turn.
  void couple();
  /// The first half-kick, any Langevin thermostat, the constraints and the drift.
  void kick_and_drift();
  void compute_forces() { owes_forces_ = true; }
  /// The second half-kick, with the constraints on the velocities.
  void kick() { owed_motion_ |= kernel::FINISH_STEP; }
  /// Keeps the totals of this step as the next sample.
  void sample();
  /// Queues what was held back of the drifts so far, for work that reads the positions.
  void move_atoms();
  /// Queues all that was held back.
  void finish() { settle(0); }

 private:
  void queue_forces(u32 actions);
  void settle(u32 force_actions);
  void collect_totals();

  const ForcePlan& forces_;
  const Dynamics& dynamics_;
  const Integrator& integrator_;
  Tally& tally_;
  u32 time_ = 0;
  u32 samples_ = 0;
  bool sampled_ = false;  ///< True if the last sample is of this step.
  bool owes_forces_ = false;
  u32 owed_steps_ = 0;   ///< Whole steps that have been held back, for one launch to take.
  u32 owed_motion_ = 0;  ///< The integrator's actions that have been held back.
};

}  // namespace lockstep
