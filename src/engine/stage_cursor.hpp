#pragma once

#include <set>
#include <utility>

#include "model/observables.hpp"

namespace lockstep {

/// Where a model is in its stages, and which output is due when.
class StageCursor {
 public:
  /// At the model's first step. The model must outlive it.
  explicit StageCursor(const Model& model);

  const Model& model() const { return *model_; }
  bool plain() const { return plain_; }
  std::size_t stages_entered() const { return stages_entered_; }
  /// The last one entered, with its present timestep.
  const Stage& stage() const { return stage_; }
  u64 stage_end() const { return stage_end_; }
  /// The next to begin, or null.
  const Stage* next_stage() const {
    return stages_entered_ < model_->stages.size() ? &model_->stages[stages_entered_] : nullptr;
  }
  void enter_next_stage();

  /// Changes the present stage's timestep from `step` on.
  void set_timestep(u64 step, double timestep);
  /// What a checkpoint must keep, once a timestep has adapted.
  const std::optional<AdaptedClock>& adapted_clock() const { return adapted_clock_; }

  // These are of the steps of the present stage.
  double time_at(u64 step) const {
    return timestep_start_time_ + static_cast<double>(step - timestep_start_) * stage_.timestep;
  }
  Thermo thermo_at(u64 step, const Totals& totals) const {
    return thermometer_.read(totals, stage_, step, time_at(step));
  }
  bool row_due(u64 step) const;
  bool frame_due(u64 step) const;
  bool checkpoint_due(u64 step) const { return next_checkpoint(step - 1) == step; }
  bool exchange_due(u64 step) const { return next_exchange(step - 1) == step; }
  bool swaps_due(u64 step) const { return next_swaps(step - 1) == step; }
  /// True if the timestep adapts before the step that follows this one.
  bool adaptation_due(u64 step) const;
  /// The first step after this one that needs the state on the host.
  u64 next_halt(u64 step) const;

  /// True if the next stage has frames at logarithmic times, which need the one that they count
  /// from.
  bool origin_frame_due() const;

  // These are of the moment after a stage has begun.
  bool opening_row_due() const;
  bool opening_frame_due() const;

  /// Returns true the first time for each warning.
  bool is_news(const std::string& warning) { return warnings_.insert(warning).second; }

 private:
  /// By the present stage's `own` period, or else the deck's.
  u64 next_due(const std::optional<Period>& own, const Period& period, u64 after) const;
  /// The first step that passes a multiple of `period` since an adapting stage began.
  u64 next_in_time(double period, u64 after) const;
  u64 next_swaps(u64 after) const;
  u64 next_adaptation(u64 after) const;
  void follow(const AdaptedClock& clock);
  u64 next_checkpoint(u64 after) const;
  u64 next_exchange(u64 after) const;
  bool frame_falls_on(u64 step) const;
  /// A step has one frame, so that waits for the stages which move the atoms and take no step.
  bool frame_waits(u64 step) const {
    return step == stage_end_ && next_stage() != nullptr && next_stage()->instant();
  }
  bool has_opening() const { return stages_entered_ == 1 || stage_.instant(); }

  const Model* model_;
  Thermometer thermometer_;
  bool plain_;
  Stage stage_;
  std::size_t stages_entered_ = 0;
  u64 stage_end_ = 0;
  u64 timestep_start_ = 0;  ///< The step since which the timestep has been this stage's.
  double timestep_start_time_ = 0;
  double stage_start_time_ = 0;
  std::optional<AdaptedClock> adapted_clock_;
  bool frame_owed_ = false;  ///< At the end of the last stage that has steps.
  std::set<std::string> warnings_;
};

}  // namespace lockstep
