#include "engine/stage_cursor.hpp"

#include <cmath>
#include <numeric>

namespace lockstep {
namespace {

constexpr u64 no_step = ~u64{0};

}  // namespace

StageCursor::StageCursor(const Model& model)
    : model_(&model), thermometer_(model), plain_(model.plain()) {
  // With no count of stages, one that begins on the first step is begun again, to the same effect.
  while (next_stage() != nullptr &&
         (stage_end_ < model.first_step || stages_entered_ < model.system.stages_begun))
    enter_next_stage();
}

void StageCursor::enter_next_stage() {
  const Stage& stage = model_->stages[stages_entered_++];
  stage_start_time_ = time_at(stage_end_);
  if (stage.timestep != stage_.timestep || stage.adapts() || stage_.adapts()) {
    timestep_start_time_ = stage_start_time_;
    timestep_start_ = stage_end_;
  }
  stage_ = stage;
  stage_end_ += stage.steps;
  if (stage.steps > 0) frame_owed_ = frame_falls_on(stage_end_);
  // A resumed run's clock outdates whatever came before it.
  const std::optional<AdaptedClock> saved =
      model_->system.extended.first(state_keys::adapted_clock);
  if (saved && saved->stage == stage.index) follow(*saved);
}

void StageCursor::set_timestep(u64 step, double timestep) {
  follow({stage_.index, step, time_at(step), timestep, stage_start_time_});
}

void StageCursor::follow(const AdaptedClock& clock) {
  adapted_clock_ = clock;
  stage_.timestep = clock.timestep;
  timestep_start_ = clock.step;
  timestep_start_time_ = clock.time;
  stage_start_time_ = clock.stage_start_time;
  frame_owed_ = frame_falls_on(stage_end_);
}

u64 StageCursor::next_due(const std::optional<Period>& own, const Period& period, u64 after) const {
  const Period& chosen = own ? *own : period;
  if (stage_.adapts() && chosen.time > 0) return next_in_time(chosen.time, after);
  return own ? own->next_after(after, stage_.first_step, stage_.timestep, true)
             : period.next_after(after, stage_.adapts() ? stage_.first_step : timestep_start_,
                                 stage_.timestep);
}

u64 StageCursor::next_in_time(double period, u64 after) const {
  const auto periods_at = [&](u64 step) {
    return std::floor((time_at(step) - stage_start_time_) / period + 1e-9);
  };
  // The first step that has more whole periods lies in (low, high].
  u64 low = after, high = stage_end_ + 1;
  while (low + 1 < high) {
    const u64 middle = std::midpoint(low, high);
    (periods_at(middle) > periods_at(after) ? high : low) = middle;
  }
  return high;
}

u64 StageCursor::next_swaps(u64 after) const {
  return stage_.swaps ? round_up(after + 1, stage_.swaps->every) : no_step;
}

u64 StageCursor::next_adaptation(u64 after) const {
  const std::optional<AdaptiveTimestep>& adaptive = stage_.adaptive_timestep;
  return adaptive ? stage_.first_step + round_up(after + 1 - stage_.first_step, adaptive->every)
                  : no_step;
}

bool StageCursor::adaptation_due(u64 step) const {
  return step < stage_end_ && next_adaptation(step - 1) == step;
}

bool StageCursor::row_due(u64 step) const {
  const auto& rows = model_->output.thermo;
  return rows && next_due(stage_.thermo_every, rows->every, step - 1) == step;
}

bool StageCursor::frame_due(u64 step) const { return frame_falls_on(step) && !frame_waits(step); }

bool StageCursor::frame_falls_on(u64 step) const {
  if (!model_->output.trajectory) return false;
  const Period& every = model_->output.trajectory->every;
  if (step == 0) return !stage_.trajectory_every.value_or(every).never();
  return next_due(stage_.trajectory_every, every, step - 1) == step;
}

u64 StageCursor::next_checkpoint(u64 after) const {
  const auto& every = model_->output.checkpoint.every;
  return every ? next_due({}, *every, after) : no_step;
}

u64 StageCursor::next_exchange(u64 after) const {
  return stage_.exchange_every > 0 ? round_up(after + 1, stage_.exchange_every) : no_step;
}

// A thermo row needs only totals, which wait on the device.
u64 StageCursor::next_halt(u64 step) const {
  const auto& frames = model_->output.trajectory;
  return std::min({stage_end_, next_checkpoint(step), next_exchange(step), next_swaps(step),
                   next_adaptation(step),
                   frames ? next_due(stage_.trajectory_every, frames->every, step) : no_step});
}

// It is given as the stage begins, so a stage that a resume has added gets it too.
bool StageCursor::origin_frame_due() const {
  return model_->output.trajectory && stages_entered_ > 0 &&
         next_stage()->trajectory_every.value_or(Period{}).base > 0;
}

bool StageCursor::opening_row_due() const {
  const auto& rows = model_->output.thermo;
  return has_opening() && rows && !stage_.thermo_every.value_or(rows->every).never();
}

bool StageCursor::opening_frame_due() const {
  const u64 step = stage_.first_step;
  return has_opening() && (step == 0 ? frame_falls_on(0) : frame_owed_) && !frame_waits(step);
}

}  // namespace lockstep
