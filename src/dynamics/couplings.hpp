#pragma once

#include <optional>

#include "dynamics/step_part.hpp"

namespace lockstep {

/// What acts between two steps on the totals of the first: thermostats that scale velocities, the
/// barostat, a prescribed flow and the removal of drift. The host works out all that follows from
/// the step's number alone.
class Couplings final : public StepPart {
 public:
  using StepPart::StepPart;

  void renew() override;
  void prepare(u64 step, u32 steps) override;
  void read_back(u32 replica) override;

  /// If a coupling is due at this time, returns the actions that it needs of the forces.
  std::optional<u32> due(u32 time) const {
    if (places_[time].first == NEVER) return std::nullopt;
    return places_[time].tally_actions;
  }

  /// Queues it. It changes the box, and leaves the velocities to the integrator's RESCALE.
  void couple(u32 sample, u32 time) const;

 private:
  struct Place {
    u32 first = NEVER;  ///< In the table, which has a coupling for each replica.
    u32 tally_actions = 0;
  };

  std::vector<Place> places_;  ///< By time.
  Buffer<kernel::host::Coupling> table_{state_.device, 0};
  Kernel<decltype(kernel::host::couple)> couple_{state_.device, dynamics_program(), "couple", 1};
};

}  // namespace lockstep
