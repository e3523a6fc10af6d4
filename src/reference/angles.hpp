#pragma once

#include <cmath>

#include "core/vector.hpp"

namespace lockstep::reference {

inline double angle_between(Vec3 a, Vec3 b) { return std::atan2(norm(cross(a, b)), dot(a, b)); }

/// Of four points.
inline double dihedral_of(const Vec3* p) {
  const Vec3 axis = (p[2] - p[1]) / norm(p[2] - p[1]);
  const auto across = [&](Vec3 v) { return v - dot(v, axis) * axis; };
  const Vec3 from = across(p[0] - p[1]);
  const Vec3 to = across(p[3] - p[2]);
  return std::atan2(dot(cross(from, to), axis), dot(from, to));
}

}  // namespace lockstep::reference
