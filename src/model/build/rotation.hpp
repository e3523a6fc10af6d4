// Rotations with the same bits on every machine. Each matrix turns a vector on its right.
#pragma once

#include "core/portable_math.hpp"
#include "core/vector.hpp"

namespace lockstep {

/// Takes a unit quaternion, as its scalar part and its vector part.
inline Mat3 quaternion_rotation(double w, Vec3 v) {
  const auto [x, y, z] = v;
  return {Vec3{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
          Vec3{2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
          Vec3{2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}};
}

/// Turns anticlockwise, as seen from the tip of the unit vector `axis`.
inline Mat3 rotation_about(Vec3 axis, double angle) {
  return quaternion_rotation(portable::cos(angle / 2), portable::sin(angle / 2) * axis);
}

constexpr Mat3 no_rotation = {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};

}  // namespace lockstep
