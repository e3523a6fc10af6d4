#pragma once

#include <memory>

#include "dynamics/couplings.hpp"
#include "dynamics/integrator/integrator.hpp"
#include "dynamics/minimize/fire.hpp"

namespace lockstep {

/// The totals that these models' dynamics needs beside those of their forces.
Tally tally_for(DeviceState& state, std::span<const Model* const> models);

/// All of a step but its forces: the integrator, and the parts that the models add to it. Plain
/// models have no parts, and compile no kernels for any. Times are steps into the batch.
class Dynamics {
 public:
  Dynamics(DeviceState& state, Tally& tally, std::span<const Model* const> models);

  /// Null if all models are plain.
  DynamicsState* shared() const { return shared_.get(); }
  const Integrator& integrator() const { return *integrator_; }
  /// The stage must be one that minimises.
  FireMinimizer& minimizer() const { return *minimizer_; }

  void set_stage(u32 replica, const Stage& stage);

  // These do what those of StepPart do, for all parts.
  void renew();
  void prepare(u64 step, u32 steps);
  void read_back(u32 replica);
  System refitted(System system, u32 replica) const;
  std::vector<std::vector<Launch>> launches() const;
  void follow_search();
  /// It ends by making the new positions the present ones.
  void after_drift(u32 time) const;

  // These are those of Couplings.
  std::optional<u32> coupling_due(u32 time) const {
    return couplings_ != nullptr ? couplings_->due(time) : std::nullopt;
  }
  void couple(u32 sample, u32 time) const { couplings_->couple(sample, time); }

 private:
  template <class Part>
  Part* add() {
    return static_cast<Part*>(parts_.emplace_back(std::make_unique<Part>(*shared_)).get());
  }

  DeviceState& state_;
  std::unique_ptr<DynamicsState> shared_;
  std::unique_ptr<Integrator> integrator_;
  std::vector<std::unique_ptr<StepPart>> parts_;
  const Couplings* couplings_ = nullptr;
  std::unique_ptr<FireMinimizer> minimizer_;
};

}  // namespace lockstep
