#pragma once

#include <vector>

#include "forces/heat_flux/heat_flux.hpp"

namespace lockstep {

/// The launches that give the forces of one step. It alone orders them, waits for ghosts, and says
/// which launch stores the forces and which one may move the atoms.
class ForcePlan {
 public:
  ForcePlan(DeviceState& state, const Tally& tally) : state_(state) {
    if (state.measures_heat_flux) heat_flux_.emplace(state, tally);
  }

  /// Takes the launches of each force. `listed` is false if the forces run over all pairs.
  void assign(std::vector<std::vector<Launch>> forces, bool listed);
  void clear() { launches_.clear(); }
  /// Has terms that are too large cut down from now on, as the minimiser wants, or not.
  void cap_forces(bool capped) { capped_ = capped; }
  void widen_forces(bool wide) { wide_ = wide; }

  /// True if `queue` takes BEGIN_STEP.
  bool can_move_atoms() const { return launches_.back().output == Launch::Output::finalizes; }

  /// Queues the forces at the present positions, `time` steps into the batch. `actions` is 0 to
  /// store them, TALLY to add energy and virial too, or BEGIN_STEP to use them at once: to finish
  /// this step and begin the next, with the new positions in the state's spare array. It is a
  /// `new_step` unless the forces of this step have been queued before.
  void queue(u32 actions, u32 time, bool new_step = false) const;

  /// The actions for the forces of a step that gives a sample.
  u32 sampling_actions() const { return heat_flux_ ? HeatFlux::force_actions : u32{kernel::TALLY}; }
  /// Follows such forces and the second half-kick. It does nothing unless the run measures the
  /// flux.
  void queue_heat_flux(u32 time) const {
    if (heat_flux_) heat_flux_->queue(launches_, standing_actions(), time);
  }

  /// True if one launch can take several steps that each begin the next.
  bool can_take_steps() const;
  /// Queues the last so many, which have led up to `time`. The state's positions must have changed
  /// their array once for each.
  void queue_steps(u32 steps, u32 time) const;

 private:
  u32 standing_actions() const {
    return (capped_ ? u32{kernel::CAP_FORCES} : 0) | (wide_ ? WIDE_FORCES : 0) |
           (listed_ ? 0 : u32{kernel::ALL_PAIRS});
  }
  void queue_one(const Launch& launch, kernel::ForcePass pass) const;

  DeviceState& state_;
  std::vector<Launch> launches_;
  std::optional<HeatFlux> heat_flux_;
  bool listed_ = true;
  bool capped_ = false;
  bool wide_ = false;
};

}  // namespace lockstep
