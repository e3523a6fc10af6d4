#pragma once

#include "forces/coulomb/host.hpp"
#include "state/device_state.hpp"

namespace lockstep {

/// `terms` are those of the screening.
Program excluded_pair_program(u32 terms, u32 group_size);

/// Corrects the forces of excluded pairs in a launch of their own. The launch that gathers from the
/// mesh can do that too, but goes atom by atom, and some atoms of a protein have over twenty.
class ExcludedPairs {
 public:
  /// True if that pays, and no other rank holds atoms.
  static bool suits(const DeviceState& state);

  ExcludedPairs(const DeviceState& state, u32 terms);

  /// Only for a pass with no tally. The table is that of the entry's pairs.
  void correct(const Buffer<kernel::PairRow>& table, kernel::host::MeshShape mesh,
               const kernel::ForcePass& pass) const;

 private:
  const DeviceState& state_;
  Buffer<u32> links_{state_.device, 0};
  Kernel<kernel::host::ExcludedPairsSignature> correct_;
};

}  // namespace lockstep
