#include "engine/simulation.hpp"

#include "model/velocities.hpp"

namespace lockstep {

Simulation::Simulation(Device& device, const Model& model)
    : model_(model), pacer_(device, std::array{&model}, domain_), thermometer_(model) {}

bool Simulation::run(Observer& observer) {
  for (const Stage& stage : model_.stages) {
    begin_stage(stage);
    observer.stage_begins(stage);
    if (&stage == &model_.stages.front()) {
      const Thermo start = thermo();
      if (model_.output.thermo) observer.thermo(start);
      if (model_.output.trajectory) observer.frame(frame());
    }
    for (const u64 end = step() + stage.steps; step() < end;) {
      run_batch(end, observer);
      if (!observer.progress(step()) && step() < total_steps_) return false;
    }
  }
  return true;
}

void Simulation::begin_stage(const Stage& stage) {
  if (stage.timestep != stage_.timestep) {
    timestep_start_time_ = time();
    timestep_start_ = step();
  }
  stage_ = stage;
  stepper_.set_dynamics(0, stage);
  if (stage.initial_temperature) {
    System drawn = system();
    draw_velocities(drawn, model_.units, *stage.initial_temperature,
                    stage.degrees_of_freedom(drawn.atoms.size()), model_.seed, step());
    stepper_.replace_atoms(std::array<const System*, 1>{&drawn});
  }
}

// A frame needs the state on the host, so it ends a batch. A thermo row does not.
void Simulation::run_batch(u64 end, Observer& observer) {
  const auto& frames = model_.output.trajectory;
  const u64 first = step();
  const u64 frame_step = frames ? next_due(frames->every, first) : end + 1;
  const auto row_due = [this](u64 at) {
    return model_.output.thermo && next_due(model_.output.thermo->every, at - 1) == at;
  };
  const bool frame_energies = frames && frames->energy;
  const std::vector<Sample> samples =
      pacer_.advance(std::min(end, frame_step) - first, total_steps_,
                     [&](u64 at) { return row_due(at) || (frame_energies && at == frame_step); });
  for (const Sample& sample : samples) {
    if (row_due(sample.step)) observer.thermo(thermo_of(sample));
  }
  if (step() == frame_step) observer.frame(frame());
}

Evaluation Simulation::evaluate() {
  Totals totals = std::move(stepper_.sample().totals.front());
  return {std::move(totals), std::move(stepper_.state().download_results().front())};
}

Thermo Simulation::thermo() { return thermo_of(stepper_.sample()); }

Thermo Simulation::thermo_of(const Sample& sample) const {
  return thermometer_.read(sample.totals.front(), stage_, sample.step, time_at(sample.step));
}

PendingFrame Simulation::frame() const {
  const auto& wanted = model_.output.trajectory;
  AtomResults results;
  if (wanted && (wanted->force || wanted->energy))
    results = std::move(stepper_.state().download_results().front());
  return [at = step(), when = time(), systems = stepper_.state().fetch_atoms(),
          owned = std::move(results)]() mutable {
    return Frame{at, when, std::move(systems().front()), std::move(owned)};
  };
}

}  // namespace lockstep
