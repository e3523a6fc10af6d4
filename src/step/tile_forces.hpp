#pragma once

#include "step/pair_forces.hpp"
#include "step/tile_list.hpp"

namespace lockstep {

PairLoader over_tiles(DeviceState& state, const TileList& list);

}  // namespace lockstep
