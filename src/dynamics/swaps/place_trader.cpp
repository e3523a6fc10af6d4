#include "dynamics/swaps/place_trader.hpp"

namespace lockstep {

void PlaceTrader::trade(std::span<const Trade> trades) {
  std::vector<u32> ids;
  for (const Trade& one : trades) ids.insert(ids.end(), one.begin(), one.end());
  traders_.upload(ids);
  const auto launch = [this](const auto& kernel) {
    kernel(state_.atoms, state_.replica_count(), state_.replicas, state_.now.positions,
           state_.now.fine_positions, state_.now.velocities, state_.now.images, traders_, places_);
  };
  if (state_.domain.split()) places_.clear();
  launch(note_);
  state_.domain.sum(places_);
  launch(take_);
}

}  // namespace lockstep
