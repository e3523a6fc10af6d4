#include "engine/step_plan.hpp"

#include <utility>

namespace lockstep {

void StepPlan::couple() {
  const std::optional<u32> actions = dynamics_.coupling_due(time_);
  if (!actions) return;
  // Totals that are no sample lie in the place of the next one.
  if (!sampled_) {
    if (integrator_.measures_before_kick()) {
      queue_forces(*actions);
    } else {
      settle(*actions);
    }
    collect_totals();
  }
  dynamics_.couple(sampled_ ? samples_ - 1 : samples_, time_);
  owed_motion_ |= kernel::RESCALE;
}

void StepPlan::kick_and_drift() {
  const u32 motion = std::exchange(owed_motion_, 0) | kernel::BEGIN_STEP;
  const bool fused = owes_forces_ && integrator_.can_fuse(motion) && forces_.can_move_atoms();
  if (fused && dynamics_.shared() == nullptr && forces_.can_take_steps()) {
    ++owed_steps_;
    owes_forces_ = false;
  } else if (fused) {
    queue_forces(kernel::BEGIN_STEP);
  } else {
    queue_forces(0);
    integrator_.move(motion, time_);
  }
  dynamics_.after_drift(time_++);
  sampled_ = false;
}

void StepPlan::sample() {
  settle(forces_.sampling_actions());
  forces_.queue_heat_flux(time_);
  collect_totals();
  ++samples_;
  sampled_ = true;
}

void StepPlan::move_atoms() {
  if (owed_steps_ > 0) forces_.queue_steps(std::exchange(owed_steps_, 0), time_);
}

// Forces that are stored already are computed again only for their totals.
void StepPlan::queue_forces(u32 actions) {
  move_atoms();
  if (owes_forces_ || actions != 0) forces_.queue(actions, time_, owes_forces_);
  owes_forces_ = false;
}

void StepPlan::settle(u32 force_actions) {
  queue_forces(force_actions);
  if (owed_motion_ != 0) integrator_.move(std::exchange(owed_motion_, 0), time_);
}

void StepPlan::collect_totals() {
  integrator_.measure(owed_motion_);
  tally_.collect(samples_);
}

}  // namespace lockstep
