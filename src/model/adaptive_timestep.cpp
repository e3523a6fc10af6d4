#include "model/adaptive_timestep.hpp"

#include <algorithm>

namespace lockstep {

double AdaptiveTimestep::next(double current, double allowed, double longest) {
  constexpr double rung = 0.8;
  // With less, a runaway atom would stall the run instead of stopping it.
  constexpr double shortest_share = 1e-6;
  double fitting = longest;
  while (fitting > std::max(allowed, shortest_share * longest)) fitting *= rung;
  const bool has_room = rung * allowed >= current / rung;
  return fitting < current || has_room ? fitting : current;
}

}  // namespace lockstep
