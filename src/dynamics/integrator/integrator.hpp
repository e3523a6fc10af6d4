#pragma once

#include "cpu/host.hpp"
#include "state/tally.hpp"

namespace lockstep {

/// Queues the kicks and the drift. This base is velocity Verlet, or steady Langevin dynamics of all
/// atoms. kernels/dynamics/integrator/step.h has the step of all integrators.
class Integrator {
 public:
  Integrator(DeviceState& state, const Tally& tally) : state_(state), tally_(tally) {}
  virtual ~Integrator() = default;

  /// Takes up a new stage.
  virtual void renew() {}
  /// Follows each build of the lists, at which atoms may have changed their rank.
  virtual void follow_search() {}

  /// True if a force kernel can do these actions in its place.
  virtual bool can_fuse(u32 /*actions*/) const { return true; }
  /// `actions` are FINISH_STEP, RESCALE and BEGIN_STEP. A drift writes the spare positions.
  virtual void move(u32 actions, u32 time) const {
    state_.launch(integrate_, state_.atoms, actions, time);
  }

  /// True if `measure` takes FINISH_STEP, and then counts a half-kick that has yet to be given.
  virtual bool measures_before_kick() const { return false; }
  /// Adds what the motion has of the totals: the kinetic energy, and the virial of constraints.
  virtual void measure(u32 /*actions*/) const {
    sum_kinetic_(state_.atoms, state_.replica_count(), state_.replicas, state_.now.velocities,
                 tally_.stripes(), tally_.total_count());
  }

 protected:
  DeviceState& state_;
  const Tally& tally_;

 private:
  Kernel<decltype(kernel::host::integrate)> integrate_{state_.device, common_program(),
                                                       "integrate"};
  Kernel<decltype(kernel::host::sum_kinetic)> sum_kinetic_{state_.device, common_program(),
                                                           "sum_kinetic"};
};

}  // namespace lockstep
