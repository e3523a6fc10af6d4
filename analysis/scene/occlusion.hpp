#pragma once

#include <span>

#include "core/integers.hpp"

namespace lockstep {

/// Darkens the pixels that lie in hollows, which shows depth. `depths` and `reach` are in pixels.
/// The background's depth is infinite.
void shade_hollows(std::span<u32> pixels, std::span<const float> depths, int width, double reach);

}  // namespace lockstep
