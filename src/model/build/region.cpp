#include "model/build/region.hpp"

#include <algorithm>

namespace lockstep {
namespace {

constexpr double leeway = 1e-7;  // A length far below any atom's size, and above all rounding.

}  // namespace

bool Region::contains(Vec3 point) const {
  double distance2 = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (point[axis] + leeway < low[axis] || point[axis] + leeway >= high[axis]) return outside;
    if (round[axis]) distance2 += (point[axis] - centre[axis]) * (point[axis] - centre[axis]);
  }
  const auto holds = [&](const Region& other) { return other.contains(point); };
  return (distance2 <= (radius + leeway) * (radius + leeway) &&
          dot(point - centre, normal) + leeway >= 0 && std::ranges::all_of(all_of, holds) &&
          (any_of.empty() || std::ranges::any_of(any_of, holds))) != outside;
}

std::array<std::array<double, 2>, 3> Region::fractions_in(const Box& box, Vec3 corner) const {
  const Mat3 reciprocal = reciprocal_of(box.vectors());
  std::array<std::array<double, 2>, 3> ranges = {{{0, 1}, {0, 1}, {0, 1}}};
  for (std::size_t vector = 0; !outside && vector < 3; ++vector) {
    double least = -corner[vector];
    double most = -corner[vector];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double slope = reciprocal[vector][axis];
      if (slope == 0) continue;
      const double from = slope * ((round[axis] ? centre[axis] - radius : low[axis]) - 2 * leeway);
      const double to = slope * ((round[axis] ? centre[axis] + radius : high[axis]) + 2 * leeway);
      least += std::min(from, to);
      most += std::max(from, to);
    }
    ranges[vector] = {std::clamp(least, 0.0, 1.0), std::clamp(most, 0.0, 1.0)};
    std::array<double, 2> joined = {any_of.empty() ? 0.0 : 1.0, any_of.empty() ? 1.0 : 0.0};
    for (const Region& one : any_of) {
      const auto [from, to] = one.fractions_in(box, corner)[vector];
      joined = {std::min(joined[0], from), std::max(joined[1], to)};
    }
    const auto narrow = [&range = ranges[vector]](std::array<double, 2> to) {
      range = {std::clamp(to[0], range[0], range[1]), std::clamp(to[1], range[0], range[1])};
    };
    narrow(joined);
    for (const Region& one : all_of) narrow(one.fractions_in(box, corner)[vector]);
  }
  return ranges;
}

}  // namespace lockstep
