#pragma once

#include <vector>

#include "dynamics/dynamics_state.hpp"
#include "forces/launch.hpp"

namespace lockstep {

/// Something that a stage adds to the plain step. It overrides the moments at which it has work.
/// Times are steps into the batch.
class StepPart {
 public:
  explicit StepPart(DynamicsState& dynamics) : dynamics_(dynamics), state_(dynamics.state) {}
  virtual ~StepPart() = default;

  // Between batches.
  /// Fills in its members of the records, which are new.
  virtual void renew() {}
  /// Sends what the `steps` after `step` need.
  virtual void prepare(u64 /*step*/, u32 /*steps*/) {}
  /// Takes over what a good batch has changed in a replica. Throws InputError if that cannot be.
  virtual void read_back(u32 /*replica*/) {}
  /// Does what it has asked for by the flag `refit_at`. Throws InputError if that cannot be.
  virtual void refit(System& /*system*/, u32 /*replica*/) const {}

  // Within a batch.
  /// Its work among that of the forces. It serves until the next `renew`.
  virtual std::vector<Launch> launches() const { return {}; }
  /// Follows each build of the lists, at which atoms may have changed their rank.
  virtual void follow_search() {}
  /// Follows the drift that begins at `time`, while the new positions are still the spare ones.
  virtual void after_drift(u32 /*time*/) const {}

 protected:
  DynamicsState& dynamics_;
  DeviceState& state_;
};

}  // namespace lockstep
