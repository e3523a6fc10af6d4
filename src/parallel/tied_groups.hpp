#pragma once

#include <vector>

#include "core/wire.hpp"
#include "model/system.hpp"

namespace lockstep {

/// The atoms that constraints or virtual sites tie together. Each group belongs to one rank.
struct TiedGroups {
  /// The first id of each atom's group, or none if no atoms are tied. An atom that has a bonded
  /// term or an exclusion with another group also has the bit JOINS_GROUPS.
  std::vector<u32> leads;
  double spread = 0;         ///< How far an atom is from its lead, at most.
  bool mostly_free = false;  ///< True if most atoms lack that bit, as those of rigid water do.
};
LOCKSTEP_CARRY(TiedGroups, leads, spread, mostly_free)

TiedGroups tied_groups(const System& system);

}  // namespace lockstep
