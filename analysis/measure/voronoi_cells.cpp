#include "measure/voronoi_cells.hpp"

#include "measure/probes.hpp"
#include "series/statistics.hpp"

namespace lockstep {
namespace {

constexpr std::size_t bounding_neighbors = 32;
constexpr std::size_t skin_neighbors = 16;

/// Integrates over the distances to the cell's faces, along these directions and their opposites.
/// An open cell has no volume.
std::optional<double> cell_volume(std::span<const NearestAtoms::Neighbor> nearest,
                                  std::span<const Vec3> directions, int dimension) {
  constexpr std::size_t twelfth = 11;
  if (nearest.size() <= twelfth) return {};
  // The face towards a neighbour at d is the plane of the points p with p . 2d/d^2 = 1.
  std::vector<Vec3> faces;
  for (const NearestAtoms::Neighbor& neighbor : nearest) {
    if (neighbor.square > 0) faces.push_back(2 / neighbor.square * neighbor.apart);
  }
  double sum = 0;
  for (const Vec3& direction : directions) {
    double ahead = 0, behind = 0;
    for (const Vec3& face : faces) {
      ahead = std::max(ahead, dot(face, direction));
      behind = std::max(behind, -dot(face, direction));
    }
    for (const double nearness : {ahead, behind}) {
      if (nearness * nearness * nearest[twelfth].square < 1) return {};
      sum += 1 / (nearness * nearness * (dimension == 2 ? 1 : nearness));
    }
  }
  const double unit_ball = std::numbers::pi * (dimension == 2 ? 1 : 4.0 / 3);
  return unit_ball * sum / (2 * static_cast<double>(directions.size()));
}

}  // namespace

std::vector<double> surface_atoms(const Snapshot& frame, int dimension) {
  const std::vector<Structure> found = local_structures(frame);
  const NearestAtoms search(frame.cell, frame.positions);
  const std::vector<Vec3> directions = hemisphere_directions(100, dimension);
  std::vector<double> open(found.size());
  std::vector<double> surface(found.size());
  const auto each_disordered = [&](std::size_t count, std::vector<double>& answers, auto test) {
#pragma omp parallel for schedule(dynamic, 256)
    for (u32 atom = 0; atom < found.size(); ++atom) {
      if (found[atom] != Structure::other) continue;
      std::vector<NearestAtoms::Neighbor> nearest;
      search.find_around(atom, frame.positions[atom], count, nearest);
      answers[atom] = test(atom, nearest) ? 1 : 0;
    }
  };
  each_disordered(bounding_neighbors, open, [&](u32, const auto& nearest) {
    return !cell_volume(nearest, directions, dimension);
  });
  each_disordered(skin_neighbors, surface, [&](u32 atom, const auto& nearest) {
    return open[atom] > 0 ||
           std::ranges::any_of(nearest, [&](const auto& other) { return open[other.atom] > 0; });
  });
  return surface;
}

std::optional<double> volume_per_atom(const Snapshot& frame, int dimension) {
  const NearestAtoms search(frame.cell, frame.positions);
  const std::vector<Vec3> directions = hemisphere_directions(400, dimension);
  const std::vector<u32> probes = probe_atoms(frame.positions.size(), 500);
  std::vector<double> volumes;
  std::vector<NearestAtoms::Neighbor> nearest;
  for (const u32 atom : probes) {
    search.find_around(atom, frame.positions[atom], bounding_neighbors, nearest);
    if (const std::optional<double> volume = cell_volume(nearest, directions, dimension))
      volumes.push_back(*volume);
  }
  if (volumes.empty()) return {};
  if (volumes.size() < probes.size() || std::ranges::count(frame.cell.periodic(), true) < dimension)
    return mean_of(volumes);
  const Box& box = frame.cell.box();
  return box.volume() / (dimension == 2 ? box.widths().z : 1) /
         static_cast<double>(frame.positions.size());
}

}  // namespace lockstep
