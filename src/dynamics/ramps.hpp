#pragma once

#include "dynamics/step_part.hpp"

namespace lockstep {

/// What changes at every step: a deformed box, and the ramps of restraints and Langevin
/// thermostats.
class Ramps final : public StepPart {
 public:
  using StepPart::StepPart;

  void renew() override;
  void prepare(u64 step, u32 steps) override;
  void after_drift(u32 time) const override;

 private:
  bool active_ = false;
  Buffer<kernel::host::StepParameters> table_{state_.device, 0};
  Kernel<decltype(kernel::host::set_step_parameters)> set_{state_.device, dynamics_program(),
                                                           "set_step_parameters", 1};
};

}  // namespace lockstep
