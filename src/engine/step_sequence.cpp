// What a Stepper queues. Nothing here waits for the device, unless the domain is split.
#include "engine/step_plan.hpp"
#include "engine/stepper.hpp"

namespace lockstep {

// A coupling opens a step, so the state that is seen between steps always has its own forces.
Stepper::Batch Stepper::queue_steps(u32 steps, const std::function<bool(u64)>& sampled) {
  Batch batch{.list_ages = {schedule_.age()}};
  StepPlan plan(force_plan_, dynamics_, tally_);
  while (batch.steps < steps && plan.has_room_for_a_sample()) {
    plan.couple();
    plan.kick_and_drift();
    update_neighbors(batch, &plan);
    plan.compute_forces();
    plan.kick();
    if (sampled(step_ + batch.steps)) {
      plan.sample();
      batch.sampled_steps.push_back(step_ + batch.steps);
    }
  }
  plan.finish();
  return batch;
}

Stepper::Batch Stepper::queue_descent(u32 iterations) {
  Batch batch{.list_ages = {schedule_.age()}};
  FireMinimizer& minimizer = dynamics_.minimizer();
  minimizer.send(step_);
  for (;;) {
    force_plan_.queue(minimizer.force_actions(), batch.steps);
    minimizer.decide(batch.steps < iterations, batch.steps);
    if (batch.steps == iterations) return batch;
    minimizer.move(batch.steps);
    dynamics_.after_drift(batch.steps);
    update_neighbors(batch, nullptr);
  }
}

/// Counts a drift, and makes the lists and the ghosts ready for the new positions.
void Stepper::update_neighbors(Batch& batch, StepPlan* plan) {
  ++batch.steps;
  if (lists_.search && schedule_.rebuild_at_next_step()) {
    if (plan != nullptr) plan->move_atoms();
    rebuild(batch.steps);
  }
  batch.list_ages.push_back(schedule_.age());
  domain_.exchange(state_);
}

void Stepper::rebuild(u32 elapsed) {
  if (domain_.split()) {
    const u32 room = state_.atoms;
    domain_.migrate(state_, elapsed, !forces_.searches_cells());
    if (state_.atoms != room) renew_lists(tuning());
    state_.update_records();
  }
  lists_.search->rebuild(elapsed);
  forces_.follow_search(elapsed);
  dynamics_.follow_search();
}

}  // namespace lockstep
