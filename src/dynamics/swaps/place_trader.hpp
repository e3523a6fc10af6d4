#pragma once

#include "dynamics/host.hpp"
#include "state/device_state.hpp"

namespace lockstep {

inline Program swap_program() { return {"dynamics/swaps/kernels.h", {}}; }

/// The ids of two atoms that trade their places, or NEVER twice.
using Trade = std::array<u32, 2>;
constexpr Trade no_trade = {NEVER, NEVER};

/// Lets two atoms of each replica trade their places on the device. All else stays with an atom.
class PlaceTrader {
 public:
  explicit PlaceTrader(DeviceState& state) : state_(state) {}

  /// The lists and the forces are out of date afterwards.
  void trade(std::span<const Trade> trades);

 private:
  DeviceState& state_;
  Buffer<u32> traders_{state_.device, 2 * u64{state_.replica_count()}};
  Buffer<u32> places_{state_.device, PLACE_WORDS* traders_.size()};
  Kernel<decltype(kernel::host::note_places)> note_{state_.device, swap_program(), "note_places"};
  Kernel<decltype(kernel::host::take_places)> take_{state_.device, swap_program(), "take_places"};
};

}  // namespace lockstep
