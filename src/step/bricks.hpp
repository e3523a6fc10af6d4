// Sharing a box out among ranks, as bricks in fractional coordinates.
#pragma once

#include <vector>

#include "core/box.hpp"

namespace lockstep {

constexpr kernel::Brick whole_box = {{0, ~0u}, {0, ~0u}, {0, ~0u}};

/// Equal bricks, about as thick as they are wide, that hold each position just once.
std::vector<kernel::Brick> split_box(const Box& box, u32 count);

/// A brick that also holds every point within `radius` of this one.
kernel::Brick widened(kernel::Brick brick, const Box& box, double radius);

}  // namespace lockstep
