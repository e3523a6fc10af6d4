#pragma once

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "model/system.hpp"

namespace lockstep {

struct SpeciesShare {
  std::string name;
  double fraction = 1;
};

struct Lattice {
  std::string type;     ///< sc, bcc, fcc, hcp or diamond.
  double constant = 1;  ///< The edge a of the cell.
  double c_over_a = std::sqrt(8.0 / 3);
  std::array<u32, 3> cells{1, 1, 1};
  std::vector<SpeciesShare> species;
  std::array<u32, 3>
      tilt{};  ///< xy, xz and yz, in cells. The crystal is the same in a leaning box.

  /// The constant that gives this many atoms per volume.
  double constant_at(double density) const;
  /// The number of atoms of each species: their fractions of all, to the nearest whole numbers.
  std::vector<u64> census() const;
};

/// Atoms at rest with unit masses. Ids run through the basis, then x, y and z. The seed decides
/// which sites each species gets.
System build_lattice(const Lattice& lattice, u64 seed);

}  // namespace lockstep
