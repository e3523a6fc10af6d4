#pragma once

#include "core/vector.hpp"

namespace lockstep {

/// A sphere that repels atoms with the force k (radius - r)^2. Its centre is in the coordinates of
/// the starting structure, and is strained with the box.
struct Indenter {
  Vec3 center;  ///< It is here as the stage begins.
  Vec3 velocity;
  double radius = 0;
  double k = 0;

  Vec3 center_after(double time) const { return center + time * velocity; }
};

}  // namespace lockstep
