// LAMMPS's files with an entry for each triplet of elements.
#pragma once

#include <map>

#include "forces/three_body/three_body_style.hpp"
#include "formats/potential_text.hpp"

namespace lockstep {

/// The entries of a file, by their three elements.
using ThreeBodyFile = std::map<std::array<std::string, 3>, ThreeBodyStyle::Parameters>;

/// Only the style's title, columns and check count. `energy` is the file's unit of energy, in the
/// deck's. Throws InputError.
ThreeBodyFile read_three_body_file(const PotentialText& text, const ThreeBodyStyle& style,
                                   double energy);

/// All that the entries name, in alphabetical order.
std::vector<std::string> elements_in(const ThreeBodyFile& file);

/// Returns the entry of each triplet of these elements, with the last varying fastest. A file need
/// not have all triplets of its other elements. Throws LocatedError.
std::vector<ThreeBodyStyle::Parameters> triplets_among(const ThreeBodyFile& file,
                                                       const std::vector<std::string>& elements,
                                                       const Location& where);

}  // namespace lockstep
