#include "drawing/occlusion.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace lockstep {

// A pixel is compared with the mean of two on opposite sides of it, so that a slope is not taken
// for a hollow.
void shade_hollows(std::span<u32> pixels, std::span<const float> depths, int width, double reach) {
  struct Offset {
    int x, y;
    float per_length;
  };
  std::array<Offset, 32> offsets{};
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    const double length = 1 + reach * (static_cast<double>(index) + 0.5) / offsets.size();
    const double angle = 2 * std::numbers::pi * std::numbers::phi * static_cast<double>(index);
    offsets[index] = {static_cast<int>(std::lround(length * std::cos(angle))),
                      static_cast<int>(std::lround(length * std::sin(angle))),
                      static_cast<float>(1 / length)};
  }
  const auto height = static_cast<int>(std::ssize(pixels) / width);
#pragma omp parallel for schedule(dynamic, 16)
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const i64 at = i64{y} * width + x;
      if (std::isinf(depths[at])) continue;
      float hidden = 0;
      for (const Offset& offset : offsets) {
        if (std::abs(offset.x) > std::min(x, width - 1 - x) ||
            std::abs(offset.y) > std::min(y, height - 1 - y))
          continue;
        const i64 step = i64{offset.y} * width + offset.x;
        const float below = depths[at] - (depths[at + step] + depths[at - step]) / 2;
        const float slope = below * offset.per_length;
        // What is far in front, such as the box's edge, hides no light.
        hidden += below > 0 && below < 3 * reach ? slope / (1 + slope) : 0;
      }
      const float light = 1 - 0.8F * hidden / offsets.size();
      u32 shaded = 255;
      for (const int shift : {16, 8, 0})
        shaded =
            shaded << 8 | static_cast<u32>(light * static_cast<float>(pixels[at] >> shift & 255));
      pixels[at] = shaded;
    }
  }
}

void fade_with_depth(std::span<u32> pixels, std::span<const float> depths, double start,
                     double length, Color background) {
  constexpr double thickest = 0.7;
  for (std::size_t at = 0; at < pixels.size(); ++at) {
    if (std::isinf(depths[at]) || depths[at] <= start) continue;
    const double haze = thickest * (1 - std::exp((start - depths[at]) / length));
    const Color color = blend(Color::of(pixels[at] & 0xffffff), background, haze);
    pixels[at] = 255;
    for (const double part : {color.red, color.green, color.blue})
      pixels[at] = pixels[at] << 8 | static_cast<u32>(std::lround(255 * part));
  }
}

}  // namespace lockstep
