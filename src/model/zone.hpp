#pragma once

#include <cmath>

#include "core/integers.hpp"
#include "core/vector.hpp"

namespace lockstep {

/// A region of space that a stage acts on, whichever atoms are in it. Its coordinates are those of
/// the starting structure. It repeats with the box, and is strained with it.
struct Zone {
  Vec3 center;
  Vec3 half_widths = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
  u32 round_axes = 0;  ///< Bits of the axes along which `radius` is measured.
  double radius = 0;
  bool outside = false;  ///< True for all but that.
};

}  // namespace lockstep
