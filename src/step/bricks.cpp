#include "step/bricks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep {
namespace {

/// The cuts whose bricks have the least surface, which is what their halos go by.
std::array<u32, 3> bricks_along_axes(Vec3 widths, u32 count) {
  const auto surface = [&](std::array<u32, 3> parts) {
    double sum = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      sum += parts[axis] > 1 ? parts[axis] / widths[axis] : 0;
    return sum;
  };
  std::array<u32, 3> best = {1, 1, count};
  for (u32 x = 1; x <= count; ++x) {
    for (u32 y = 1; x * y <= count; ++y) {
      const std::array parts = {x, y, count / (x * y)};
      if (count % (x * y) == 0 && surface(parts) < surface(best)) best = parts;
    }
  }
  return best;
}

kernel::BrickAxis nth_part(u32 n, u32 parts) {
  const auto start = [&](u64 part) { return static_cast<u32>((part << 32) / parts); };
  return {start(n), start(n + 1) - 1 - start(n)};
}

}  // namespace

std::vector<kernel::Brick> split_box(const Box& box, u32 count) {
  const auto [x, y, z] = bricks_along_axes(box.widths(), count);
  std::vector<kernel::Brick> bricks;
  for (u32 n = 0; n < count; ++n)
    bricks.push_back({nth_part(n % x, x), nth_part(n / x % y, y), nth_part(n / x / y, z)});
  return bricks;
}

kernel::Brick widened(kernel::Brick brick, const Box& box, double radius) {
  const auto along = [&](kernel::BrickAxis axis, double width) -> kernel::BrickAxis {
    const auto reach = static_cast<u64>(std::ceil(radius / width * 0x1p32));
    return {static_cast<u32>(axis.first - reach),
            static_cast<u32>(std::min<u64>(axis.extent + 2 * reach, ~0u))};
  };
  const Vec3 widths = box.widths();
  return {along(brick.x, widths.x), along(brick.y, widths.y), along(brick.z, widths.z)};
}

}  // namespace lockstep
