// What follows from the space that is nearer to an atom than to any other. An atom's cell is open
// if it reaches further than the atom's twelfth neighbour, which it does only at a surface.
#pragma once

#include "measure/common_neighbors.hpp"

namespace lockstep {

inline constexpr std::array<Category, 2> surface_classes = {
    {{"interior", "interior", Color::of(0xd4d4d4)}, {"surface", "surface", Color::of(0x8e6bc7)}}};

/// Returns 1 for each atom with an open cell, and for each atom in no crystal that has such an atom
/// among its 16 nearest. All others get 0.
std::vector<double> surface_atoms(const Snapshot& frame, int dimension);

/// Returns the volume per atom inside the material: that of the box if the atoms fill it, and else
/// the mean of a sample of the closed cells. There is none if all cells are open.
std::optional<double> volume_per_atom(const Snapshot& frame, int dimension);

}  // namespace lockstep
