#pragma once

#include "step/neighbor_search.hpp"
#include "step/pair_forces.hpp"

namespace lockstep {

/// One entry of the force field on a device. Its methods are those of ShortRangeForces.
class ForceTerm {
 public:
  virtual ~ForceTerm() = default;

  /// The pass has its actions, its time and its place among the totals.
  virtual void compute(kernel::PairPass pass, const TallyBuffers& tallies) = 0;
  virtual u32 prepare(const Stage& /*stage*/, u64 /*step*/, u32 steps) { return steps; }
  virtual void follow_search(u32 /*elapsed*/) {}
  virtual void grow(const kernel::Flags& /*flags*/) {}
};

std::unique_ptr<ForceTerm> pair_term(DeviceState& state, const PairEntry& entry,
                                     const PairLoader& loader);
std::unique_ptr<ForceTerm> eam_term(DeviceState& state, const EamEntry& entry,
                                    const PairLoader& loader);

/// With no search, it runs over all pairs. `list_cutoff` is the longest in the force field.
std::unique_ptr<ForceTerm> bond_term(DeviceState& state, const BondEntry& entry,
                                     const NeighborSearch* search, double list_cutoff);

}  // namespace lockstep
