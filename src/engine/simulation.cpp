#include "engine/simulation.hpp"

#include <utility>

#include "model/velocities.hpp"

namespace lockstep {

Simulation::Simulation(Device& device, const Model& model)
    : model_(model), pacer_(device, std::array{&model}, domain_), thermometer_(model) {
  // A stage that begins on the first step is begun again, which draws the same velocities.
  while (stage_end_ < model.first_step && stages_entered_ < model.stages.size()) enter_next_stage();
}

bool Simulation::run(Observer& observer, u64 stop_at) {
  if (step() < stage_end_) observer.stage_begins(stage_);
  for (bool wanted = true;;) {
    const bool stopping = (!wanted || step() >= stop_at) && step() < total_steps_;
    if (stopping && stages_entered_ > 0) return false;
    if (step() < stage_end_) {
      run_batch(std::min(stage_end_, stop_at), observer);
    } else if (stages_entered_ < model_.stages.size()) {
      begin_next_stage(observer);
    } else {
      return true;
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
  stepper_.set_dynamics(0, stage);
}

void Simulation::begin_next_stage(Observer& observer) {
  enter_next_stage();
  if (stage_.initial_temperature) {
    System drawn = system();
    draw_velocities(drawn, model_.units, *stage_.initial_temperature,
                    stage_.degrees_of_freedom(drawn.atoms.size()), model_.seed, step());
    stepper_.replace_atoms(std::array<const System*, 1>{&drawn});
  }
  observer.stage_begins(stage_);
  if (stages_entered_ > 1) return;
  const Thermo start = thermo();
  if (model_.output.thermo) observer.thermo(start);
  if (model_.output.trajectory) observer.frame(frame());
}

// A frame or a checkpoint needs the state on the host, so it ends a batch. A thermo row does not.
void Simulation::run_batch(u64 end, Observer& observer) {
  const auto& frames = model_.output.trajectory;
  const auto& checkpoints = model_.output.checkpoint.every;
  const u64 first = step();
  const u64 frame_step = frames ? next_due(frames->every, first) : end + 1;
  const u64 checkpoint_step = checkpoints ? next_due(*checkpoints, first) : end + 1;
  const auto row_due = [this](u64 at) {
    return model_.output.thermo && next_due(model_.output.thermo->every, at - 1) == at;
  };
  for (const Sample& sample : pacer_.advance(std::min({end, frame_step, checkpoint_step}) - first,
                                             total_steps_ - model_.first_step, row_due))
    observer.thermo(thermo_of(sample));
  if (step() == frame_step) observer.frame(frame());
  if (step() == checkpoint_step) observer.checkpoint_due();
}

Evaluation Simulation::evaluate() {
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
  if (wanted && wanted->energy) stepper_.sample();
  if (wanted && (wanted->force || wanted->energy))
    results = std::move(stepper_.state().download_results().front());
  return [at = step(), when = time(), systems = stepper_.state().fetch_atoms(),
          owned = std::move(results)]() mutable {
    return Frame{at, when, std::move(systems().front()), std::move(owned)};
  };
}

}  // namespace lockstep
