// Choices that rest on which atom is which element.
#pragma once

#include <set>

#include "model/system.hpp"

namespace lockstep {

/// Gives an element to each label that has none, from the mass that its atom had before any
/// repartitioning.
void guess_elements(Topology& topology, const System& system);

struct ConstraintChoice {
  bool water = false;
  bool hydrogen = false;  ///< Every bond to one.
  bool all_bonds = false;
  std::set<u32> bond_types, angle_types;  ///< Of a LAMMPS data file.
  std::set<Link> species;                 ///< The bonds between these.
};

/// Turns the chosen terms into constraints, and drops those that are then constant. A term with no
/// rest value takes the mean of its type in this structure. Throws InputError.
void choose_constraints(Topology& topology, const System& system, const ConstraintChoice& choice);

/// Gives each hydrogen this mass, at the cost of the atom that it is bonded to. Water stays as it
/// is. Throws InputError if an atom would be left lighter than that.
void repartition_masses(System& system, const Topology& topology, double hydrogen_mass);

}  // namespace lockstep
