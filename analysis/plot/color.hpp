#pragma once

#include <cstddef>

namespace lockstep {

/// Each component is from 0 to 1.
struct Color {
  double red = 0;
  double green = 0;
  double blue = 0;
  double opacity = 1;

  /// Makes a colour from 0xRRGGBB.
  static constexpr Color of(unsigned hex) {
    return {(hex >> 16) / 255.0, (hex >> 8 & 255) / 255.0, (hex & 255) / 255.0};
  }
  constexpr Color faded(double to) const { return {red, green, blue, to}; }
};

Color blend(Color from, Color to, double part);

/// Readers with any colour vision can tell these colours apart. They repeat after eight.
Color distinct_color(std::size_t index);

/// The scale runs from dark violet at 0 to yellow at 1, with a lightness that rises steadily.
Color scale_color(double place);

/// The scale runs from blue at 0, through a light grey, to red at 1.
Color diverging_color(double place);

}  // namespace lockstep
