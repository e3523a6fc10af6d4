#include "step/list_geometry.hpp"

#include <algorithm>
#include <numbers>

#include "core/portable_math.hpp"
#include "step/record.hpp"

namespace lockstep {
namespace {

// Cells along x only set how closely a range of atoms fits the sphere, so they can be thin.
constexpr double x_cells_per_radius = 4;

// In a liquid, an atom that is at rest at a build goes up to this part as far as the fastest.
constexpr double slow_allowance = 0.6;

double longest_row_at(double density, double radius) {
  const double mean = 4 * std::numbers::pi / 3 * radius * radius * radius * density;
  return mean + 2 * std::sqrt(mean) + 4;
}

}  // namespace

ListGeometry plan_list(const Box& box, u32 atoms, double cutoff, double wanted_skin,
                       u32 cells_per_radius) {
  const double margin = rounding_margin(box);
  ListGeometry plan;
  plan.skin = std::clamp(box.smallest_width() / 2 / (1 + margin) - cutoff, 0.0, wanted_skin);
  plan.radius = (cutoff + plan.skin) * (1 + margin);
  plan.least_allowance = plan.most_allowance = plan.skin / 2 * (1 - margin);

  plan.longest_row = longest_row_at(atoms / box.volume(), plan.radius);

  const Vec3 widths = box.widths();
  const Vec3 per_radius = {x_cells_per_radius, 1.0 * cells_per_radius, 1.0 * cells_per_radius};
  std::array<double, 3> cells{};
  std::array<double, 3> folds = {1, 1, 1};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    cells[axis] =
        std::clamp(std::floor(widths[axis] * per_radius[axis] / plan.radius), 1.0, 0x1p24);
  }
  while (cells[0] * cells[1] * cells[2] > 2.0 * atoms + 64) {
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(cells) - cells.begin());
    cells[axis] = std::floor(cells[axis] / 2);
    folds[axis] *= 2;
  }

  const auto along = [&](std::size_t axis) {
    const double reach =
        std::min(std::ceil(plan.radius / widths[axis] * folds[axis] * 0x1p32), 0x1p31);
    return kernel::CellAxis{static_cast<u32>(cells[axis]), static_cast<u32>(folds[axis]),
                            static_cast<u32>(reach)};
  };
  plan.grid = {along(0), along(1), along(2)};
  return plan;
}

std::optional<ListGeometry> plan_tiles(ListGeometry plan, const Box& box, u32 atoms, u32 tile_atoms,
                                       u32 cells_per_radius) {
  const std::array axes = {&plan.grid.x, &plan.grid.y, &plan.grid.z};
  const std::array tile_axes = {&plan.tiling.x, &plan.tiling.y, &plan.tiling.z};
  const Vec3 laps = {box.widths().x / plan.grid.x.fold, box.widths().y / plan.grid.y.fold,
                     box.widths().z / plan.grid.z.fold};
  const double folds = 1.0 * plan.grid.x.fold * plan.grid.y.fold * plan.grid.z.fold;

  // Along z and y, cells just over the size asked for keep the halo thin. The count along x makes
  // up the rest, since its cells are finer.
  double wanted = std::max(1.0, 1.0 * atoms / tile_atoms);
  Mat3 cell = box.aligned();
  double halo_share = 1;
  double extent = 0;
  for (const std::size_t axis : {2, 1, 0}) {
    const double least =
        1.000001 * plan.radius / (axis == 0 ? x_cells_per_radius : cells_per_radius);
    const double side = axis == 2 ? std::cbrt(laps.x * laps.y * laps.z / wanted)
                                  : std::sqrt(laps.x * laps.y / wanted);
    const double across =
        axis == 0 ? std::ceil(wanted - 1e-9)
                  : std::floor(laps[axis] / least / std::max(1.0, std::round(side / least - 0.2)));
    const double tiles = std::max(1.0, std::min(across, std::floor(laps[axis] / least)));
    const double cells = std::max(1.0, std::floor(laps[axis] / tiles / least));
    wanted /= tiles;

    kernel::CellAxis& along = *axes[axis];
    along.cells = static_cast<u32>(tiles * cells);
    const auto margin = static_cast<u32>(divide_up(u64{along.reach} * along.cells, u64{1} << 32));
    *tile_axes[axis] = {static_cast<u32>(tiles), static_cast<u32>(cells), margin};
    cell[axis] = cell[axis] / (1.0 * along.cells * along.fold);
    halo_share *= (cells + 2 * margin) / along.cells;
    extent += (cells / 2 + margin) * norm(cell[axis]);
  }

  // The build's test subtracts squares as large as that of the halo's extent.
  const double slack = 0x1p-19 * extent * extent;
  if (2.01 * std::sqrt(plan.radius * plan.radius + 2 * slack) > std::min({laps.x, laps.y, laps.z}))
    return std::nullopt;
  const double margin = rounding_margin(box);
  plan.tiling.cell = triangle_of(cell, 1);
  plan.tiling.cutoff = portable::to_float(plan.radius - plan.skin * (1 + margin));
  plan.tiling.allowance_factor = portable::to_float(2 * (1 + margin) / (1 - margin));
  plan.tiling.slack = portable::to_float(slack);
  plan.least_allowance = slow_allowance * plan.most_allowance;
  plan.longest_row = longest_row_at(atoms * folds / box.volume(), plan.radius);
  plan.longest_halo = atoms * halo_share + 3 * std::sqrt(atoms * halo_share) + 16;
  return plan;
}

}  // namespace lockstep
