#include "engine/simulation.hpp"

#include <utility>

#include "core/errors.hpp"
#include "engine/minimizer.hpp"
#include "model/stage_start.hpp"

namespace lockstep {

Simulation::Simulation(Device& device, const Model& model)
    : model_(model), pacer_(device, std::array{&model}, domain_), thermometer_(model) {
  // With no count of stages, one that begins on the first step is begun again, to the same effect.
  while (next_stage() != nullptr &&
         (stage_end_ < model.first_step || stages_entered_ < model.system.memory.stages_begun))
    enter_next_stage();
  if (stages_entered_ > 0) stepper_.set_dynamics(0, stage_);
}

bool Simulation::run(Observer& observer, u64 stop_at) {
  if (step() < stage_end_) observer.stage_begins(stage_);
  for (bool wanted = true;;) {
    const bool stopping = (!wanted || step() >= stop_at) && step() < total_steps_;
    if (stopping && stages_entered_ > 0) return false;
    if (step() < stage_end_) {
      run_batch(std::min(stage_end_, stop_at), observer);
    } else if (next_stage() == nullptr) {
      return true;
    } else if (!begin_next_stage(observer)) {
      return false;
    }
    if (stepper_.extrapolated() && !std::exchange(warned_of_density_, true))
      observer.warning(extrapolation_warning);
    wanted = observer.progress(step());
  }
}

void Simulation::enter_next_stage() {
  const Stage& stage = model_.stages[stages_entered_++];
  if (stage.timestep != stage_.timestep) {
    timestep_start_time_ = time_at(stage_end_);
    timestep_start_ = stage_end_;
  }
  stage_ = stage;
  stage_end_ += stage.steps;
  if (stage.steps > 0) frame_owed_ = frame_due(stage_end_);
}

bool Simulation::begin_next_stage(Observer& observer) {
  const Stage& stage = *next_stage();
  observer.stage_begins(stage);
  if (plain_ && !stage.initial_temperature) {
    stepper_.set_dynamics(0, stage);
  } else if (!start_from(system(), stage, observer)) {
    return false;
  }
  const bool first = stages_entered_ == 0;
  enter_next_stage();
  if (!first && !stage.instant()) return true;

  const Output& output = model_.output;
  if (output.thermo && !stage.thermo_every.value_or(output.thermo->every).never())
    observer.thermo(thermo());
  if (step() == 0 ? frame_due(0) : frame_owed_) offer_frame(observer);
  return true;
}

// A stage begins whole or not at all, so that any checkpoint can be resumed.
bool Simulation::start_from(System start, const Stage& stage, Observer& observer) {
  const System before = plain_ ? start.without_atoms() : start;
  const auto go_back = [&] {
    stepper_.set_dynamics(0,
                          stages_entered_ > 0 ? stage_ : Stage{.minimization = stage.minimization});
    stepper_.replace_atoms(std::array{&before});
  };
  begin_stage(start, model_, stage);
  try {
    if (stage.minimization) {
      if (minimize(stepper_, std::move(start), model_, stage, observer)) return true;
      go_back();
      return false;
    }
    stepper_.set_dynamics(0, stage);
    stepper_.replace_atoms(std::array<const System*, 1>{&start});
  } catch (const InstabilityError&) {
    if (!plain_) go_back();
    throw;
  }
  return true;
}

bool Simulation::frame_due(u64 at) const {
  if (!model_.output.trajectory) return false;
  const Period& every = model_.output.trajectory->every;
  // Logarithmic times are of no use without the frame that they count from.
  if (const Stage* next = next_stage();
      at == stage_end_ && next != nullptr && next->trajectory_every.value_or(Period{}).base > 0)
    return true;
  if (at == 0) return !stage_.trajectory_every.value_or(every).never();
  return next_due(stage_.trajectory_every, every, at - 1) == at;
}

// A step has one frame, so that waits for the stages which move the atoms and take no step.
void Simulation::offer_frame(Observer& observer) {
  if (step() < stage_end_ || next_stage() == nullptr || !next_stage()->instant())
    observer.frame(frame());
}

// A frame or a checkpoint needs the state on the host, so it ends a batch. A thermo row does not.
void Simulation::run_batch(u64 end, Observer& observer) {
  const auto& frames = model_.output.trajectory;
  const auto& rows = model_.output.thermo;
  const auto& checkpoints = model_.output.checkpoint.every;
  const u64 first = step();
  const u64 frame_step = frames ? next_due(stage_.trajectory_every, frames->every, first) : end + 1;
  const u64 checkpoint_step = checkpoints ? next_due({}, *checkpoints, first) : end + 1;
  const auto row_due = [&](u64 at) {
    return rows && next_due(stage_.thermo_every, rows->every, at - 1) == at;
  };
  for (const Sample& sample : pacer_.advance(std::min({end, frame_step, checkpoint_step}) - first,
                                             total_steps_ - model_.first_step, row_due))
    observer.thermo(thermo_of(sample));
  if (frame_due(step())) offer_frame(observer);
  if (step() == checkpoint_step) observer.checkpoint_due();
}

System Simulation::system() const {
  System system = std::move(stepper_.state().download().front());
  system.memory.stages_begun = plain_ ? 0 : stages_entered_;
  return system;
}

Evaluation Simulation::evaluate() {
  if (stages_entered_ == 0 && !plain_) stepper_.set_dynamics(0, {});
  Totals totals = std::move(stepper_.sample().totals.front());
  return {std::move(totals), std::move(stepper_.state().download_results().front())};
}

Thermo Simulation::thermo() { return thermo_of(stepper_.sample()); }

Thermo Simulation::thermo_of(const Sample& sample) const {
  return thermometer_.read(sample.totals.front(), stage_, sample.step, time_at(sample.step));
}

PendingFrame Simulation::frame() {
  const auto& wanted = model_.output.trajectory;
  AtomResults results;
  // The energies of the batch's own tally are of no use: the tuner may have sorted the atoms since.
  const bool tallied = wanted && (wanted->energy || wanted->stress);
  if (tallied) stepper_.sample();
  if (tallied || (wanted && wanted->force))
    results = std::move(stepper_.state().download_results().front());
  return [at = step(), when = time(), stage = stage_.index,
          systems = stepper_.state().fetch_atoms(), owned = std::move(results)]() mutable {
    return Frame{at, when, std::move(systems().front()), std::move(owned), stage};
  };
}

}  // namespace lockstep
