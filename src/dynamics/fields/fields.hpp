#pragma once

#include "dynamics/step_part.hpp"

namespace lockstep {

/// What acts on single atoms from outside: walls, external forces, restraints and the indenter. It
/// also describes the frozen groups and the reflecting walls, which the integrator obeys.
class Fields final : public StepPart {
 public:
  explicit Fields(DynamicsState& dynamics);

  void renew() override;
  std::vector<Launch> launches() const override;

 private:
  u32 fault_;
  bool has_forces_ = false;
  Buffer<u32> numbers_{state_.device, 0};
  Buffer<kernel::host::Restraint> restraints_{state_.device, 0};
  Buffer<kernel::host::FlatRestraint> flats_{state_.device, 0};
  Kernel<decltype(kernel::host::add_fields)> add_{state_.device, dynamics_program(), "add_fields"};
};

}  // namespace lockstep
