#include "plot/color.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace lockstep {
namespace {

Color between_stops(std::span<const unsigned> stops, double place) {
  const double at = (place > 0 ? std::min(place, 1.0) : 0) * static_cast<double>(stops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(at), stops.size() - 2);
  return blend(Color::of(stops[stop]), Color::of(stops[stop + 1]), at - static_cast<double>(stop));
}

}  // namespace

Color blend(Color from, Color to, double part) {
  return {std::lerp(from.red, to.red, part), std::lerp(from.green, to.green, part),
          std::lerp(from.blue, to.blue, part)};
}

// The palette of Okabe and Ito, with grey for their black.
Color distinct_color(std::size_t index) {
  constexpr std::array<unsigned, 8> colors = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                              0xe69f00, 0x56b4e9, 0x777777, 0xf0e442};
  return Color::of(colors[index % colors.size()]);
}

// Nine stops of viridis, which van der Walt and Smith put in the public domain.
Color scale_color(double place) {
  constexpr std::array<unsigned, 9> stops = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                             0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
  return between_stops(stops, place);
}

Color diverging_color(double place) {
  constexpr std::array<unsigned, 5> stops = {0x1c4fa8, 0x6fa8dc, 0xeeeeec, 0xee8f6a, 0xb5182b};
  return between_stops(stops, place);
}

}  // namespace lockstep
