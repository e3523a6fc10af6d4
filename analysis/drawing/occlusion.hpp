#pragma once

#include <span>

#include "core/integers.hpp"
#include "plot/color.hpp"

namespace lockstep {

/// Darkens the pixels that lie in hollows, which shows depth. `depths` and `reach` are in pixels.
/// The background's depth is infinite.
void shade_hollows(std::span<u32> pixels, std::span<const float> depths, int width, double reach);

/// Blends the pixels beyond the depth `start` towards the background, as a haze would. `length` is
/// the depth over which the haze thickens.
void fade_with_depth(std::span<u32> pixels, std::span<const float> depths, double start,
                     double length, Color background);

}  // namespace lockstep
