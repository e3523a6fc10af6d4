#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "cpu/language.hpp"
#include "device/buffer.hpp"
#include "state/tuning.hpp"

namespace lockstep {

/// Keeps a list of the pairs that may be inside the cutoff. A variant owns the list's format.
/// A ghost must get no force: its owner tallies and checks its pairs.
class NeighborSearch {
 public:
  virtual ~NeighborSearch() = default;

  /// Queues a build, `elapsed` steps into the batch. It may reorder the atoms. If the list does not
  /// fit, the build raises the flag `full_at`.
  virtual void rebuild(u32 elapsed) = 0;

  /// Makes room after a build has raised that flag. If this variant cannot, or does not suit these
  /// atoms, returns the tuning to go on with.
  virtual std::optional<Tuning> grow(const kernel::Flags& flags) = 0;

  /// Of the last build: the first slot of each cell of the records' grids.
  virtual const Buffer<u32>& cell_starts() const = 0;

  /// The ids of each listed pair of a replica, in both orders. This is for tests, and waits.
  virtual std::vector<std::pair<u32, u32>> listed_pairs(u32 replica) const = 0;
};

}  // namespace lockstep
