#include "measure/centrosymmetry.hpp"

#include <numeric>

#include "measure/common_neighbors.hpp"

namespace lockstep {

u32 usual_neighbor_count(const Trajectory& trajectory) {
  if (trajectory.contents().dimension == 2) return 6;
  const std::vector<Structure> found = local_structures(trajectory.read(0));
  const auto count = [&](Structure structure) { return std::ranges::count(found, structure); };
  const auto least =
      std::max(count(Structure::fcc) + count(Structure::hcp), std::ssize(found) / 20);
  return count(Structure::bcc) > least ? 8 : 12;
}

std::vector<double> centrosymmetry_of(const Snapshot& frame, u32 neighbors) {
  std::vector<double> values(frame.positions.size());
  NearestAtoms(frame.cell, frame.positions).each_atom(neighbors, [&](u32 atom, auto nearest) {
    if (nearest.size() < neighbors) return;
    std::vector<double> squares;
    squares.reserve(neighbors * (neighbors - 1) / 2);
    for (std::size_t i = 0; i < neighbors; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const Vec3 sum = nearest[i].apart + nearest[j].apart;
        squares.push_back(dot(sum, sum));
      }
    }
    const auto end = squares.begin() + neighbors / 2;
    std::partial_sort(squares.begin(), end, squares.end());
    values[atom] = std::accumulate(squares.begin(), end, 0.0);
  });
  return values;
}

}  // namespace lockstep
