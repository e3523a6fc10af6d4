#include "engine/time_loop.hpp"

#include <fmt/ranges.h>

#include "engine/minimizer.hpp"
#include "engine/replica_exchange.hpp"
#include "engine/species_swaps.hpp"
#include "lockstep/errors.hpp"
#include "model/stage_start.hpp"

namespace lockstep {
namespace {

std::vector<const Model*> models_of(const std::vector<StageCursor>& cursors) {
  std::vector<const Model*> models(cursors.size());
  std::ranges::transform(cursors, models.begin(),
                         [](const StageCursor& cursor) { return &cursor.model(); });
  return models;
}

/// A stage's restraints count in the energy of the structure that it has yet to begin with.
Stage restraints_of(const Stage& stage) {
  Stage restraints{.restraint_set = stage.restraint_set, .restraint_scale = stage.restraint_scale};
  std::ranges::copy_if(stage.group_actions, std::back_inserter(restraints.group_actions),
                       [](const GroupAction& action) {
                         return action.kind == GroupAction::Kind::position_restraint;
                       });
  return restraints;
}

}  // namespace

std::string launch_key(const Model& model) {
  const System& system = model.system;
  std::string key = fmt::format(
      "{} of {} in {} with {}, {:x}, mesh {}, {}, at {} in {}:", system.atoms.size(),
      fmt::join(system.species, " "), fmt::join(model.groups, " "), fmt::join(model.baths(), " "),
      system.molecules().hash(), fmt::join(model.force_field.mesh_on(system), " "), model.plain(),
      model.first_step, system.stages_begun);
  for (const Stage& stage : model.stages) {
    key +=
        fmt::format(" {} {} {} {} {}", stage.name, stage.steps, stage.instant(), stage.wide_forces,
                    stage.minimization ? std::to_string(stage.minimization->max_steps) : "");
  }
  return key;
}

TimeLoop::TimeLoop(Device& device, std::vector<StageCursor> cursors, Domain& domain)
    : cursors_(std::move(cursors)), controller_(device, models_of(cursors_), domain) {
  for (u32 replica = 0; lead().stages_entered() > 0 && replica < count(); ++replica)
    stepper_.set_dynamics(replica, cursors_[replica].stage());
}

bool TimeLoop::run(Observer& observer, u64 stop_at) {
  if (step() < lead().stage_end()) observer.stage_begins(lead().stage());
  for (bool wanted = true;;) {
    const bool stopping = (!wanted || step() >= stop_at) && step() < total_steps_;
    if (stopping && lead().stages_entered() > 0) return false;
    if (step() < lead().stage_end()) {
      run_batch(stop_at, observer);
    } else if (lead().next_stage() == nullptr) {
      return true;
    } else if (!begin_next_stage(observer)) {
      return false;
    }
    for (u32 replica = 0; replica < count(); ++replica) {
      for (const std::string& warning : stepper_.warnings(replica)) {
        if (cursors_[replica].is_news(warning)) observer.of(replica).warning(warning);
      }
    }
    wanted = observer.progress(step());
  }
}

bool TimeLoop::begin_next_stage(Observer& observer) {
  give_frames(&StageCursor::origin_frame_due, observer);
  observer.stage_begins(*lead().next_stage());
  const auto goes_straight_on = [](const StageCursor& cursor) {
    const Stage& next = *cursor.next_stage();
    return cursor.plain() && !next.initial_temperature && next.stilled_axes == 0;
  };
  if (std::ranges::all_of(cursors_, goes_straight_on)) {
    set_next_dynamics();
  } else if (!start_from(systems(), observer)) {
    return false;
  }
  for (StageCursor& cursor : cursors_) cursor.enter_next_stage();
  adapt_timesteps();
  if (std::ranges::any_of(cursors_, &StageCursor::opening_row_due))
    give_rows(stepper_.sample(), &StageCursor::opening_row_due, observer);
  give_frames(&StageCursor::opening_frame_due, observer);
  return true;
}

void TimeLoop::set_next_dynamics() {
  for (u32 replica = 0; replica < count(); ++replica)
    stepper_.set_dynamics(replica, *cursors_[replica].next_stage());
}

// A stage begins whole or not at all, so that any checkpoint can be resumed.
bool TimeLoop::start_from(std::vector<System> starts, Observer& observer) {
  const bool undoable = !lead().plain() || count() > 1;
  const std::vector<System> before = undoable ? starts : std::vector<System>();
  const auto go_back = [&] {
    for (u32 replica = 0; replica < count(); ++replica) {
      const StageCursor& cursor = cursors_[replica];
      stepper_.set_dynamics(replica,
                            cursor.stages_entered() > 0
                                ? cursor.stage()
                                : Stage{.minimization = cursor.next_stage()->minimization});
    }
    stepper_.replace_atoms(before);
  };
  const ForceField& forces = lead().model().force_field;
  std::vector<u32> mismatch;
  for (u32 replica = 0; replica < count(); ++replica) {
    try {
      stepper_.state().domain.from_first([&] {
        begin_stage(starts[replica], cursors_[replica].model(), *cursors_[replica].next_stage());
      });
    } catch (const InstabilityError& error) {
      throw InstabilityError(error.what(), replica);
    }
    if (replica > 0 && forces.mesh_on(starts[replica]) != forces.mesh_on(starts.front()))
      mismatch.push_back(replica);
  }
  if (!mismatch.empty()) throw MeshMismatch(mismatch);
  try {
    set_next_dynamics();
    if (!lead().next_stage()->minimization) {
      stepper_.replace_atoms(starts);
    } else if (!minimize(stepper_, std::move(starts), cursors_, observer)) {
      go_back();
      return false;
    }
  } catch (const InstabilityError&) {
    if (undoable) go_back();
    throw;
  }
  return true;
}

// A second call at the same step changes nothing, so a run may stop before it or after it.
void TimeLoop::adapt_timesteps() {
  const auto is_due = [this](const StageCursor& cursor) { return cursor.adaptation_due(step()); };
  if (std::ranges::none_of(cursors_, is_due)) return;
  std::vector<float> max_moves(count());
  std::ranges::transform(cursors_, max_moves.begin(), [](const StageCursor& cursor) {
    return static_cast<float>(
        cursor.stage().adaptive_timestep.value_or(AdaptiveTimestep{1}).max_move);
  });
  const std::vector<double> allowed = stepper_.allowed_timesteps(max_moves);
  for (u32 replica = 0; replica < count(); ++replica) {
    StageCursor& cursor = cursors_[replica];
    const Stage& stage = cursor.stage();
    const double timestep = AdaptiveTimestep::next(stage.timestep, allowed[replica],
                                                   cursor.model().stages[stage.index].timestep);
    if (!is_due(cursor) || timestep == stage.timestep) continue;
    cursor.set_timestep(step(), timestep);
    stepper_.set_dynamics(replica, stage);
  }
}

void TimeLoop::run_batch(u64 stop_at, Observer& observer) {
  adapt_timesteps();
  u64 end = stop_at;
  for (const StageCursor& cursor : cursors_) end = std::min(end, cursor.next_halt(step()));
  const auto any = [this](bool (StageCursor::*due)(u64) const, u64 at) {
    return std::ranges::any_of(cursors_,
                               [&](const StageCursor& cursor) { return (cursor.*due)(at); });
  };
  for (const Sample& sample :
       controller_.advance(end - step(), total_steps_ - lead().model().first_step,
                           [&](u64 at) { return any(&StageCursor::row_due, at); }))
    give_rows(
        sample, [&](const StageCursor& cursor) { return cursor.row_due(sample.step); }, observer);
  give_frames([&](const StageCursor& cursor) { return cursor.frame_due(step()); }, observer);
  if (any(&StageCursor::swaps_due, step())) swap_species(stepper_, cursors_);
  if (any(&StageCursor::exchange_due, step())) exchange_replicas(stepper_, cursors_, observer);
  stepper_.require_fitting_boxes();
  if (any(&StageCursor::checkpoint_due, step())) observer.checkpoint_due();
}

void TimeLoop::give_rows(const Sample& sample, const std::function<bool(const StageCursor&)>& due,
                         Observer& observer) const {
  for (u32 replica = 0; replica < count(); ++replica) {
    const StageCursor& cursor = cursors_[replica];
    if (due(cursor))
      observer.of(replica).thermo(cursor.thermo_at(sample.step, sample.totals[replica]));
  }
}

void TimeLoop::give_frames(const std::function<bool(const StageCursor&)>& due, Observer& observer) {
  if (std::ranges::none_of(cursors_, due)) return;
  bool tallied = false;
  bool forces = false;
  for (const StageCursor& cursor : cursors_) {
    const TrajectoryOutput wanted = cursor.model().output.trajectory.value_or(TrajectoryOutput{});
    tallied |= wanted.energy || wanted.stress;
    forces |= wanted.force;
  }
  // The energies of the batch's own tally are of no use: the tuner may have sorted the atoms since.
  if (tallied) stepper_.sample();
  std::vector<AtomResults> results =
      tallied || forces ? stepper_.state().download_results() : std::vector<AtomResults>(count());
  const DeviceState::Fetched system_of = stepper_.state().fetch_atoms();
  for (u32 replica = 0; replica < count(); ++replica) {
    const StageCursor& cursor = cursors_[replica];
    if (!due(cursor)) continue;
    observer.of(replica).frame([=, at = step(), when = cursor.time_at(step()),
                                stage = cursor.stage().index,
                                owned = std::move(results[replica])]() mutable {
      return Frame{at, when, system_of(replica), std::move(owned), stage};
    });
  }
}

std::vector<System> TimeLoop::systems() const {
  std::vector<System> all = stepper_.state().download();
  for (u32 replica = 0; replica < count(); ++replica) {
    all[replica].stages_begun = lead().plain() ? 0 : lead().stages_entered();
    if (const std::optional<AdaptedClock>& clock = cursors_[replica].adapted_clock())
      all[replica].extended.set(state_keys::adapted_clock, {*clock});
  }
  return all;
}

Totals TimeLoop::totals() {
  if (lead().stages_entered() == 0 && !lead().plain())
    stepper_.set_dynamics(0, restraints_of(lead().model().starting_stage()));
  return std::move(stepper_.sample().totals.front());
}

Evaluation TimeLoop::evaluate() {
  Totals sums = totals();
  return {std::move(sums), std::move(stepper_.state().download_results().front())};
}

}  // namespace lockstep
