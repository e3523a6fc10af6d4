#pragma once

#include "engine/pacer.hpp"
#include "model/observables.hpp"

namespace lockstep {

constexpr const char* extrapolation_warning =
    "an atom's electron density is beyond the table of its EAM file. The embedding energy is "
    "extrapolated along a straight line, as LAMMPS does";

/// Is told what happens in a run, in order. Nothing that it does can change the run.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void stage_begins(const Stage& /*stage*/) {}
  virtual void warning(const std::string& /*text*/) {}
  /// After each batch of the minimiser. Returns whether to go on. If not, its work is lost.
  virtual bool minimizing(u32 /*iterations*/) { return true; }
  virtual void minimized(const Descent& /*descent*/, double /*largest_force*/) {}
  virtual void thermo(const Thermo& /*row*/) {}
  virtual void frame(PendingFrame&& /*frame*/) {}
  /// On the steps of the deck's period for checkpoints, after their row and frame.
  virtual void checkpoint_due() {}
  /// After each batch of steps. Returns whether to go on.
  virtual bool progress(u64 /*step*/) { return true; }
};

/// A model on a device, and the time loop that takes it through its stages.
class Simulation {
 public:
  /// Both must outlive it. Throws InstabilityError if the starting forces are out of range.
  Simulation(Device& device, const Model& model);

  /// Returns whether it reached the end. If not, it can be called again. After an InstabilityError
  /// it is at the last good step.
  bool run(Observer& observer, u64 stop_at = most_steps);

  u64 step() const { return stepper_.step(); }
  double time() const { return time_at(step()); }
  System system() const;
  u64 hash() const { return state_hash(system(), step(), model_.seed); }
  /// Of the present step. Before any stage has begun, that is the system as it was given.
  Evaluation evaluate();
  Thermo thermo();
  const Stepper& stepper() const { return stepper_; }

 private:
  void enter_next_stage();
  /// Returns whether it was not interrupted.
  bool begin_next_stage(Observer& observer);
  bool start_from(System start, const Stage& stage, Observer& observer);
  /// The next stage to begin, or null.
  const Stage* next_stage() const {
    return stages_entered_ < model_.stages.size() ? &model_.stages[stages_entered_] : nullptr;
  }
  /// By the present stage's `own` period, or else the deck's.
  u64 next_due(const std::optional<Period>& own, const Period& period, u64 after) const {
    return own ? own->next_after(after, stage_.first_step, stage_.timestep, true)
               : period.next_after(after, timestep_start_, stage_.timestep);
  }
  /// Of a step of the present stage.
  bool frame_due(u64 at) const;
  void offer_frame(Observer& observer);
  double time_at(u64 at) const {
    return timestep_start_time_ + static_cast<double>(at - timestep_start_) * stage_.timestep;
  }
  void run_batch(u64 end, Observer& observer);
  Thermo thermo_of(const Sample& sample) const;
  PendingFrame frame();

  const Model& model_;
  u64 total_steps_ = model_.total_steps();
  Domain domain_;
  Pacer pacer_;
  Stepper& stepper_ = pacer_.stepper();
  Thermometer thermometer_;
  Stage stage_;
  bool plain_ = model_.plain();
  bool frame_owed_ = false;  ///< At the end of the last stage that has steps.
  bool warned_of_density_ = false;
  std::size_t stages_entered_ = 0;
  u64 stage_end_ = 0;
  u64 timestep_start_ = 0;  ///< The step since which the timestep has been this stage's.
  double timestep_start_time_ = 0;
};

}  // namespace lockstep
