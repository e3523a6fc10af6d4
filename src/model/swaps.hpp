// Monte Carlo swaps, in which two atoms of different species trade their places.
#pragma once

#include <memory>
#include <vector>

#include "model/extended_state.hpp"
#include "model/thermostat.hpp"

namespace lockstep {

struct Swaps {
  /// For each species that takes part, the ids of its atoms that do. None is empty.
  std::shared_ptr<const std::vector<std::vector<u32>>> candidates;
  Setpoint temperature;
  u64 every = 0;
  u32 attempts = 0;
};

namespace state_keys {
/// The number of swaps that have been accepted since step 0.
inline const StateKey<u64> accepted_swaps = {"accepted_swaps"};
}  // namespace state_keys

}  // namespace lockstep
