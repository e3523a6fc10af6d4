#pragma once

#include "model/freedom.hpp"

namespace lockstep {

/// What a run needs to know of all its atoms together. None of it changes.
struct Census {
  u64 atoms = 0;
  double mass = 0;
  std::vector<u64> species_counts;
  Freedom freedom;
  bool bonded = false;
  bool rigid = false;  ///< True if there are constraints or virtual sites.
  bool has_sites = false;
  bool restrained = false;  ///< By the topology.
};
LOCKSTEP_CARRY(Census, atoms, mass, species_counts, freedom, bonded, rigid, has_sites, restrained)

}  // namespace lockstep
