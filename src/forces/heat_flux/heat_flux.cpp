#include "forces/heat_flux/heat_flux.hpp"

#include <utility>

namespace lockstep {

void HeatFlux::queue(std::span<const Launch> launches, u32 actions, u32 time) const {
  sum_(state_.atoms, state_.replica_count(), state_.replicas, state_.now.velocities,
       tally_.stripes(), state_.energies, state_.virials, tally_.total_count());
  bool shared = false;
  for (const Launch& launch : launches) {
    if (!launch.sum_heat_flux) continue;
    if (!std::exchange(shared, true)) {
      state_.all_velocities.copy_from(state_.now.velocities);
      state_.domain.forward(state_.all_velocities);
      state_.domain.receive();
    }
    kernel::ForcePass pass = launch.pass;
    pass.actions = actions | SUM_HEAT_FLUX;
    pass.elapsed = time;
    launch.sum_heat_flux(pass);
  }
}

}  // namespace lockstep
