#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/box.hpp"

namespace lockstep {

struct Site {
  std::array<u64, 3> fraction{};  ///< Of each vector, times 2^64.
  u32 species = 0;
};

/// Wraps them into the cell.
Site site_at(Vec3 fractions, u32 species);

/// Takes a point in box vectors. Throws InputError if it is 2^30 boxes away or more.
inline FixedPosition position_at(Vec3 coordinates) {
  static const Box cube = Box::orthogonal({1, 1, 1});
  return cube.locate(coordinates);
}

struct UnitCell {
  Mat3 vectors;  ///< Over the lattice constant.
  std::vector<Site> sites;

  /// sc, bcc, fcc, diamond, or hcp with its orthorhombic cell of four atoms. In a plane:
  /// sq, or hex with its rectangle of two.
  static UnitCell named(const std::string& type, double c_over_a = std::sqrt(8.0 / 3));

  /// The constant that gives this many atoms per volume, or per area if it is `flat`.
  double constant_at(double density, bool flat = false) const;

  /// The smallest cell of this crystal that has these directions along x, y and z. They are whole
  /// numbers of `vectors`. Throws InputError unless they are at right angles and right-handed.
  UnitCell oriented(Mat3 directions) const;
};

}  // namespace lockstep
