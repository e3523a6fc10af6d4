#include "model/selection/point_grid.hpp"

#include <algorithm>
#include <numeric>

namespace lockstep {

PointGrid::PointGrid(std::span<const Vec3> points, const Mat3& box, std::array<bool, 3> periodic,
                     double radius)
    : box_(box), reciprocal_(reciprocal_of(box)), periodic_(periodic), radius_(radius) {
  std::vector<Vec3> wrapped(points.size());
  std::ranges::transform(points, wrapped.begin(), [&](Vec3 point) { return fractions(point); });
  // More cells than points would only be empty.
  double most_cells = 8;
  while (most_cells * most_cells * most_cells < static_cast<double>(points.size())) ++most_cells;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    reach_[axis] = radius * norm(reciprocal_[axis]) + 1e-12;
    if (periodic_[axis]) {
      // No nearest image is further away than this.
      const double longest = norm(box[0]) + norm(box[1]) + norm(box[2]);
      reach_[axis] = std::min(reach_[axis], longest * norm(reciprocal_[axis]));
    } else if (!points.empty()) {
      const auto [low, high] = std::ranges::minmax(wrapped, {}, [&](Vec3 v) { return v[axis]; });
      low_[axis] = low[axis];
      extent_[axis] = std::max(high[axis] - low[axis], 1e-12);
    }
    cells_[axis] = static_cast<i64>(std::clamp(extent_[axis] / reach_[axis], 1.0, most_cells));
  }

  const auto cell_of = [&](Vec3 at) {
    const auto along = [&](std::size_t axis) {
      return std::min(cell_at(at[axis], axis), cells_[axis] - 1);
    };
    return folded({along(0), along(1), along(2)}).first;
  };
  starts_.resize(static_cast<std::size_t>(cells_[0] * cells_[1] * cells_[2] + 1));
  for (const Vec3& at : wrapped) ++starts_[cell_of(at)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  members_.resize(points.size());
  for (u32 index = 0; index < points.size(); ++index)
    members_[--starts_[cell_of(wrapped[index])]] = {wrapped[index] * box_, index};
}

Vec3 PointGrid::fractions(Vec3 place) const {
  Vec3 at = reciprocal_ * place;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (periodic_[axis]) at[axis] -= std::floor(at[axis]);
  }
  return at;
}

i64 PointGrid::cell_at(double fraction, std::size_t axis) const {
  const auto count = static_cast<double>(cells_[axis]);
  const double cell = std::floor((fraction - low_[axis]) / extent_[axis] * count);
  return static_cast<i64>(periodic_[axis] ? cell : std::clamp(cell, 0.0, count - 1));
}

PointGrid::Span PointGrid::span(Vec3 centre, std::size_t axis) const {
  return {cell_at(centre[axis] - reach_[axis], axis), cell_at(centre[axis] + reach_[axis], axis)};
}

std::pair<std::size_t, Vec3> PointGrid::folded(std::array<i64, 3> cell) const {
  i64 index = 0;
  Vec3 laps;
  for (std::size_t axis = 3; axis-- > 0;) {
    const i64 inside = (cell[axis] % cells_[axis] + cells_[axis]) % cells_[axis];
    const i64 lap = (cell[axis] - inside) / cells_[axis];
    laps[axis] = static_cast<double>(lap);
    index = index * cells_[axis] + inside;
  }
  return {static_cast<std::size_t>(index), laps};
}

}  // namespace lockstep
