#include "dynamics/adaptive_timestep/pace_gauge.hpp"

#include <bit>

#include "core/portable_math.hpp"

namespace lockstep {

std::vector<double> PaceGauge::allowed_timesteps(const std::vector<float>& max_moves) {
  max_moves_.upload(max_moves);
  paces_.clear();
  find_(state_.atoms, state_.replica_count(), state_.replicas, state_.now.velocities, state_.forces,
        max_moves_, portable::to_float(state_.units.force_quantum / state_.units.energy_per_mv2),
        paces_);
  std::vector<u32> paces = paces_.download();
  state_.domain.gather(paces, Domain::Reach::all_ranks);
  std::vector<double> timesteps(max_moves.size(), HUGE_VAL);
  for (std::size_t n = 0; n < paces.size(); ++n) {
    double& own = timesteps[n % timesteps.size()];
    if (paces[n] > 0) own = std::min(own, 1.0 / std::bit_cast<float>(paces[n]));
  }
  return timesteps;
}

}  // namespace lockstep
