// The crystals and molecules from whose energy MEAM derives its pair functions.
#pragma once

#include <array>
#include <span>
#include <string_view>

namespace lockstep {

/// A structure of two kinds of site, which may hold the same element. Unless it is `l12` or `c11`,
/// each site's nearest neighbours are of the other kind.
struct ReferenceStructure {
  /// The squares of a site's multipoles of the degrees 1 to 3, for neighbours of unit density.
  using Shapes = std::array<double, 3>;

  std::string_view name;
  /// The nearest neighbours of the site that has most.
  int coordination;
  /// Their distance over the lattice constant, or zero if the library cannot name this structure.
  double spacing = 0;
  Shapes shapes = {};
  /// The second neighbours: their number, their distance over that of the first, and the number of
  /// atoms that screen each.
  int second_count = 0;
  double second_ratio = 1;
  int screeners = 0;
  /// The sites of each kind in a formula unit.
  std::array<int, 2> sites = {1, 1};

  /// True if its bonds meet at the angle `theta`, from which its shapes and its ratio then follow.
  bool bent() const { return name == "zig" || name == "tri"; }
  /// Returns it with that angle, in degrees.
  ReferenceStructure at_angle(double theta) const;
};

std::span<const ReferenceStructure> reference_structures();
/// Returns null if there is none of that name.
const ReferenceStructure* find_reference_structure(std::string_view name);

}  // namespace lockstep
