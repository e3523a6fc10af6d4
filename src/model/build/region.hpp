#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "core/box.hpp"

namespace lockstep {

/// A part of space in the user's frame, which does not repeat with the box. The default is all of
/// it. Rounding never splits a lattice's plane or shell that lies on its surface.
struct Region {
  /// From `low` up to, but without, `high`.
  std::array<double, 3> low = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  std::array<double, 3> high = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
  /// And up to `radius` from `centre`, measured along the axes that are `round`.
  std::array<bool, 3> round{};
  Vec3 centre;
  double radius = 0;
  bool outside = false;  ///< All but that.

  // These narrow the shape above, before `outside` turns it inside out.
  Vec3 normal;  ///< Unless this is zero, only the side of `centre` that it points to counts.
  std::vector<Region> any_of;  ///< If there are any, a point must be in one of them.
  std::vector<Region> all_of;

  bool contains(Vec3 point) const;
  /// Along each box vector, two fractions from 0 to 1 between which all of it lies. They count
  /// from the box's corner, which is given in box vectors.
  std::array<std::array<double, 2>, 3> fractions_in(const Box& box, Vec3 corner = {}) const;
};

}  // namespace lockstep
