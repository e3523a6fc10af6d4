#pragma once

#include "formats/problems.hpp"
#include "formats/topology/gromacs_molecule.hpp"
#include "model/state_b.hpp"

namespace lockstep {

/// A molecule that is read in both states, line by line. Failures are InputErrors.
class GromacsStates {
 public:
  /// State B is read only if `result` is not null. That gets the values of the terms that change.
  GromacsStates(const GromacsTypes& force_field, std::vector<CorrectionMap>& maps, StateB* result,
                Problems& problems)
      : a(force_field, maps), b(force_field, maps, true), result_(result), problems_(problems) {}

  void add(const MoleculeLine& own);

  /// True if the atom's type, charge or mass differs between the states.
  bool changes(u32 id) const {
    return a.types[id] != b.types[id] || a.topology.charges[id] != b.topology.charges[id] ||
           a.masses[id] != b.masses[id];
  }

  GromacsMolecule a, b;         ///< Of B, only the atoms are kept.
  std::vector<Link> stretched;  ///< As in StateB.

 private:
  /// The terms of A from `first` on are those of one line, as are all of B.
  void join_terms(std::size_t first, const TopLine& line);
  void give_state_b(BondedTerm& term, std::array<double, 6> values);

  StateB* result_;
  Problems& problems_;
};

}  // namespace lockstep
