#include "source/cell.hpp"

#include <algorithm>

namespace lockstep {

Cell::Cell(const Box& box, Periodic periodic, Vec3 corner)
    : box_(box), periodic_(periodic), corner_(corner), reciprocal_(reciprocal_of(box.vectors())) {}

double Cell::periodic_width() const {
  double width = HUGE_VAL;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (periodic_[axis]) width = std::min(width, box_.widths()[axis]);
  }
  return width;
}

// An atom on a face of a tilted box, stored as float32, must not be taken to the opposite face.
Vec3 Cell::laps(Vec3 point) const {
  constexpr double leeway = 1e-6;
  const Vec3 place = fractions(point);
  return per_axis([&](std::size_t axis) {
    return periodic_[axis] && (place[axis] < -leeway || place[axis] >= 1 + leeway)
               ? std::floor(place[axis])
               : 0;
  });
}

Vec3 Cell::nearest_laps(Vec3 fractions) const {
  return per_axis(
      [&](std::size_t axis) { return periodic_[axis] ? std::rint(fractions[axis]) : 0; });
}

void Bounds::add(Vec3 point) {
  low = per_axis([&](std::size_t axis) { return std::min(low[axis], point[axis]); });
  high = per_axis([&](std::size_t axis) { return std::max(high[axis], point[axis]); });
}

}  // namespace lockstep
