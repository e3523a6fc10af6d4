#include "neighbor/list_geometry.hpp"

#include <algorithm>
#include <numbers>

namespace lockstep {

double longest_row_at(double density, double radius) {
  const double mean = 4 * std::numbers::pi / 3 * radius * radius * radius * density;
  return mean + 1.4 * std::sqrt(mean) + 2;
}

kernel::CellGrid plan_cells(const Box& box, double radius, Vec3 per_radius, double most_cells,
                            std::array<u32, 3> least_folds) {
  const Vec3 widths = box.widths();
  std::array<double, 3> cells{};
  std::array<double, 3> folds{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    cells[axis] = std::clamp(std::floor(widths[axis] * per_radius[axis] / radius), 1.0, 0x1p24);
  }
  // The longest lap is folded, so that a lap stays a cube, which best holds a droplet in one piece.
  const std::array<double, 3> unfolded = cells;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    folds[axis] = least_folds[axis];
    cells[axis] = std::max(1.0, std::floor(unfolded[axis] / folds[axis]));
  }
  while (cells[0] * cells[1] * cells[2] > most_cells) {
    const std::array laps = {cells[0] / per_radius.x, cells[1] / per_radius.y,
                             cells[2] / per_radius.z};
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(laps) - laps.begin());
    folds[axis] = std::ceil(1.1 * folds[axis]);
    cells[axis] = std::max(1.0, std::floor(unfolded[axis] / folds[axis]));
  }

  const auto along = [&](std::size_t axis) {
    const double reach = std::min(std::ceil(radius / widths[axis] * folds[axis] * 0x1p32), 0x1p31);
    return kernel::CellAxis{static_cast<u32>(cells[axis]), static_cast<u32>(folds[axis]),
                            static_cast<u32>(reach)};
  };
  return {along(0), along(1), along(2)};
}

ListGeometry plan_list(const Box& box, u32 atoms, double cutoff, double wanted_skin,
                       u32 cells_per_radius, std::array<u32, 3> least_folds, bool skewed) {
  const double margin = rounding_margin(box);
  ListGeometry plan;
  const double longest =
      skewed ? std::min(box.aligned()[1].y, box.aligned()[2].z) : box.smallest_width() / 2;
  plan.skin = std::clamp(longest / (1 + margin) - cutoff, 0.0, wanted_skin);
  plan.radius = (cutoff + plan.skin) * (1 + margin);
  plan.least_displacement_limit = plan.most_displacement_limit = plan.skin / 2 * (1 - margin);

  plan.longest_row = longest_row_at(atoms / box.volume(), plan.radius);

  plan.grid = plan_cells(box, plan.radius,
                         {x_cells_per_radius, 1.0 * cells_per_radius, 1.0 * cells_per_radius},
                         2.0 * atoms + 64, least_folds);
  return plan;
}

}  // namespace lockstep
