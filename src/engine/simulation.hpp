#pragma once

#include "model/observables.hpp"
#include "step/stepper.hpp"

namespace lockstep {

/// Is told what happens in a run, in order. Nothing that it does can change the run.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void stage_begins(const Stage& /*stage*/) {}
  virtual void thermo(const Thermo& /*row*/) {}
  virtual void frame(Frame&& /*frame*/) {}
  /// After each batch of steps. Returns whether to go on.
  virtual bool progress(u64 /*step*/) { return true; }
};

/// A model on a device, and the time loop that takes it through its stages.
class Simulation {
 public:
  /// Both must outlive it. Throws InstabilityError if the starting forces are out of range.
  Simulation(Device& device, const Model& model);

  /// Returns whether it reached the end. After an InstabilityError it is at the last good step.
  bool run(Observer& observer);

  u64 step() const { return stepper_.step(); }
  double time() const { return time_at(step()); }
  System system() const { return std::move(stepper_.state().download().front()); }
  u64 hash() const { return state_hash(system(), step(), model_.seed); }
  /// Of the present step.
  Evaluation evaluate();
  Thermo thermo();
  const Stepper& stepper() const { return stepper_; }

 private:
  void begin_stage(const Stage& stage);
  u64 next_due(const Period& period, u64 after) const {
    return period.next_after(after, stage_start_, stage_.timestep);
  }
  double time_at(u64 at) const {
    return stage_start_time_ + static_cast<double>(at - stage_start_) * stage_.timestep;
  }
  void run_batch(u64 end, Observer& observer);
  Thermo thermo_of(const Sample& sample) const;
  Frame frame() const;

  const Model& model_;
  Domain domain_;
  Stepper stepper_;
  Thermometer thermometer_;
  Stage stage_;
  u64 stage_start_ = 0;
  double stage_start_time_ = 0;
  u32 batch_steps_;
};

}  // namespace lockstep
