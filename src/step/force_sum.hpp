#pragma once

#include "step/pair_forces.hpp"
#include "step/short_range_forces.hpp"

namespace lockstep {

/// The entries of a force field, one after another. All but the first add to the stored force, and
/// only the last moves the atoms.
class ForceSum final : public ShortRangeForces {
 public:
  /// With no search, the forces run over all pairs.
  ForceSum(DeviceState& state, const Tally& tally, const ForceField& force_field,
           const NeighborSearch* search, const PairLoader& loader);

  void compute(u32 actions, u32 elapsed) override;
  u32 prepare(const Stage&, u64, u32 steps) override { return steps; }
  void follow_search(u32) override {}
  void grow(const kernel::Flags&) override {}

 private:
  struct Entry {
    kernel::PairPass pass;
    Buffer<kernel::PairRow> table;
    PairLaunch launch;
  };

  std::vector<Entry> entries_;
};

}  // namespace lockstep
