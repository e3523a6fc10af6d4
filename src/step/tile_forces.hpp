#pragma once

#include "step/pair_forces.hpp"
#include "step/tile_list.hpp"

namespace lockstep {

/// Pair forces over a TileList.
class TileForces final : public PairForces {
 public:
  TileForces(DeviceState& state, const Tally& tally, const ForceField& force_field,
             const TileList& list, const Tuning& tuning);

 private:
  void launch(const Buffer<kernel::PairRow>& table, kernel::PairPass pass) override;

  const TileList& list_;
  u32 teams_;
  std::vector<Kernel<kernel::host::TileForcesSignature>> forces_;
  std::vector<Kernel<kernel::host::TileTallySignature>> tallies_;
};

}  // namespace lockstep
