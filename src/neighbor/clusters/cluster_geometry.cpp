#include "neighbor/clusters/cluster_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cpu/host.hpp"

namespace lockstep {
namespace {

constexpr double cube_atoms = 4;
constexpr double cells_per_cube = 6;
// Enough that a round droplet fits in a folded box without meeting itself.
constexpr double most_cells_per_atom = 4;

/// The density around an average atom, which in a droplet is far above the box's mean.
double local_density(std::span<const kernel::Position> atoms, const Box& box, double radius) {
  constexpr std::size_t enough_atoms = 1 << 13;
  const kernel::CellGrid grid = plan_cells(box, radius, {1, 1, 1}, 0x1p62);
  // A large system is judged by some of its cells, which a hash picks.
  const u64 picked_below = ~u64{0} / (atoms.size() / enough_atoms + 1);
  std::vector<u64> cells;
  for (const kernel::Position& atom : atoms) {
    using kernel::host::cell_along;
    const u64 row = u64{cell_along(grid.z, atom.z)} * grid.y.cells + cell_along(grid.y, atom.y);
    const u64 hash = (row * grid.x.cells + cell_along(grid.x, atom.x)) * 0x9e3779b97f4a7c15;
    if (hash <= picked_below) cells.push_back(hash);
  }
  std::ranges::sort(cells);
  double companions = 0;
  for (std::size_t first = 0, n = 0; n < cells.size(); ++n) {
    if (cells[n] != cells[first]) first = n;
    companions += 2.0 * static_cast<double>(n - first);
  }
  const double cell_volume = box.volume() / grid.x.cells / grid.y.cells / grid.z.cells;
  return companions / std::max(1.0, static_cast<double>(cells.size())) / cell_volume;
}

/// Puts the faces of equal subdomains between columns of cells. A column across a face has clusters
/// of owned atoms and ghosts, whose pairs both ranks compute.
void fit_to_subdomains(kernel::CellAxis& axis, u32 subdomains) {
  const u32 multiple = subdomains / std::gcd(subdomains, axis.fold);
  if (axis.cells >= 4 * multiple) axis.cells = (axis.cells + multiple / 2) / multiple * multiple;
}

}  // namespace

std::vector<ListGeometry> plan_clusters(const DeviceState& state, double cutoff, double skin) {
  const std::vector<kernel::Position> positions = state.now.positions.download();
  std::vector<ListGeometry> geometries;
  for (u32 replica = 0; replica < state.replica_count(); ++replica) {
    const Box& box = state.boxes[replica];
    const kernel::Replica& record = state.records[replica];
    ListGeometry plan =
        plan_list(box, state.system_atoms, cutoff, skin, 1, {1, 1, 1}, state.skewed);
    const double density =
        std::max(state.system_atoms / box.volume(),
                 local_density(std::span(positions).subspan(record.first_slot, record.atoms), box,
                               plan.radius));
    // In a gas, wider columns would only bring more candidates.
    const double columns = std::max(0.5, plan.radius / std::cbrt(cube_atoms / density));
    // The number of cells is rounded down, and the nearest suits best.
    const Vec3 widths = box.widths();
    plan.grid = plan_cells(box, plan.radius,
                           {cells_per_cube * columns, columns + plan.radius / widths.y / 2,
                            columns + plan.radius / widths.z / 2},
                           most_cells_per_atom * state.system_atoms + 64,
                           state.domain.room_in(box, plan.radius));
    fit_to_subdomains(plan.grid.y, state.domain.parts()[1]);
    fit_to_subdomains(plan.grid.z, state.domain.parts()[2]);
    geometries.push_back(plan);
  }
  return geometries;
}

}  // namespace lockstep
