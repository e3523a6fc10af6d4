#pragma once

#include <span>

#include "forces/launch.hpp"
#include "state/tally.hpp"

namespace lockstep {
namespace kernel::host {
#include "forces/heat_flux/kernels.h"
}  // namespace kernel::host

inline Program heat_flux_program() { return {"forces/heat_flux/kernels.h", {}}; }

/// Adds the heat flux to the totals of a sample.
class HeatFlux {
 public:
  HeatFlux(DeviceState& state, const Tally& tally) : state_(state), tally_(tally) {}

  /// The launches of the step's forces must have had these actions.
  static constexpr u32 force_actions = kernel::TALLY | TALLY_SHARES | TALLY_STRESS;

  /// Follows those launches and the second half-kick. `actions` are those that every pass has.
  void queue(std::span<const Launch> launches, u32 actions, u32 time) const;

 private:
  DeviceState& state_;
  const Tally& tally_;
  Kernel<decltype(kernel::host::sum_heat_flux)> sum_{state_.device, heat_flux_program(),
                                                     "sum_heat_flux"};
};

}  // namespace lockstep
