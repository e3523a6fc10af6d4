#pragma once

#include "measure/category.hpp"
#include "measure/nearest_atoms.hpp"
#include "source/trajectory.hpp"

namespace lockstep {

/// Exports hold these numbers, of which the first four are OVITO's.
enum class Structure : unsigned char { other, fcc, hcp, bcc, cubic_diamond, hexagonal_diamond };

/// These are in the order of the enumeration, with the colours that are usual in the field.
inline constexpr std::array<Category, 6> structures = {
    {{"other", "other", Color::of(0xd4d4d4)},
     {"fcc", "fcc", Color::of(0x45b868)},
     {"hcp", "hcp", Color::of(0xe0533d)},
     {"bcc", "bcc", Color::of(0x4a7de0)},
     {"cubic_diamond", "diamond", Color::of(0x2fb0dc)},
     {"hexagonal_diamond", "hex. diamond", Color::of(0xf59a23)}}};

/// Finds each atom's structure by adaptive common neighbour analysis: Stukowski, Modelling Simul.
/// Mater. Sci. Eng. 20, 045021 (2012).
std::vector<Structure> local_structures(const Snapshot& frame);

}  // namespace lockstep
