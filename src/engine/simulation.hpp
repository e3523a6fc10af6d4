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
  System system() const { return std::move(stepper_.state().download().front()); }
  u64 hash() const { return state_hash(system(), step(), model_.seed); }
  /// Of the present step.
  Evaluation evaluate();
  Thermo thermo();
  const Stepper& stepper() const { return stepper_; }

 private:
  void enter_next_stage();
  void begin_next_stage(Observer& observer);
  u64 next_due(const Period& period, u64 after) const {
    return period.next_after(after, timestep_start_, stage_.timestep);
  }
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
  bool warned_of_density_ = false;
  std::size_t stages_entered_ = 0;
  u64 stage_end_ = 0;
  u64 timestep_start_ = 0;  ///< The step since which the timestep has been this stage's.
  double timestep_start_time_ = 0;
};

}  // namespace lockstep
