// What the names of residues and atoms mean, in the PDB and in the common force fields.
#pragma once

#include <string_view>

#include "model/topology.hpp"

namespace lockstep {

/// This includes caps, and the force fields' names for termini and states of protonation.
bool is_amino_acid(std::string_view residue);
bool is_nucleotide(std::string_view residue);
bool is_water_residue(std::string_view residue);

/// `category` is a keyword of selections, such as "backbone".
bool is_in_category(const AtomLabel& label, std::string_view category);

/// Numbers each atom's residue from 0. A residue is a run of atoms with the same labels, since
/// numbers repeat from chain to chain and wrap around in large files. Molecules of a LAMMPS data
/// file have no names and may be scattered, so they go by their numbers alone.
std::vector<u32> residue_indices(std::span<const AtomLabel> labels);

}  // namespace lockstep
