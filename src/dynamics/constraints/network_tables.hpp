// The tables of kernels/dynamics/constraints/network/layout.h.
#pragma once

#include "dynamics/host.hpp"
#include "model/constraints.hpp"

namespace lockstep {

struct NetworkTables {
  /// Orders a network's constraints for elimination, and lists the sums that its factor needs.
  /// Throws InputError if those are too many.
  void add(const RigidGroup& group);

  std::vector<kernel::host::Network> networks;
  std::vector<kernel::host::NetworkLevel> levels;
  std::vector<kernel::host::NetworkAtom> atoms;
  std::vector<kernel::host::NetworkConstraint> constraints;
  std::vector<kernel::host::FactorEntry> entries;
  std::vector<u32> lists;
};
LOCKSTEP_CARRY(NetworkTables, networks, levels, atoms, constraints, entries, lists)

}  // namespace lockstep
