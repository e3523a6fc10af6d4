#include "model/bonded_term.hpp"

namespace lockstep {
namespace {

/// Of the periodic cubic spline along one angle, per cell. Each sweep at least halves the error.
std::vector<double> periodic_slopes(const std::vector<double>& grid, u32 n, bool along_first) {
  std::vector<double> slopes(grid.size());
  for (u32 line = 0; line < n; ++line) {
    const auto at = [&](u32 k) { return along_first ? k % n * n + line : line * n + k % n; };
    for (int sweep = 0; sweep < 60; ++sweep) {
      for (u32 k = n; k < 2 * n; ++k) {
        slopes[at(k)] =
            (3 * (grid[at(k + 1)] - grid[at(k - 1)]) - slopes[at(k + 1)] - slopes[at(k - 1)]) / 4;
      }
    }
  }
  return slopes;
}

}  // namespace

std::vector<std::array<double, 16>> CorrectionMap::patches() const {
  const u32 n = points;
  const std::vector<double> first = periodic_slopes(energies, n, true);
  const std::vector<double> second = periodic_slopes(energies, n, false);
  const std::vector<double> cross = periodic_slopes(first, n, false);
  const std::array grids = {&energies, &second, &first, &cross};
  // Hermite's cubics for the values at 0 and 1, and then for the slopes there.
  constexpr double basis[4][4] = {{1, 0, -3, 2}, {0, 0, 3, -2}, {0, 1, -2, 1}, {0, 0, -1, 1}};
  std::vector<std::array<double, 16>> all(energies.size());
  for (u32 cell = 0; cell < all.size(); ++cell) {
    for (u32 known = 0; known < 16; ++known) {
      const u32 a = known / 4;
      const u32 b = known % 4;
      const double value =
          (*grids[a / 2 * 2 + b / 2])[(cell / n + a % 2) % n * n + (cell % n + b % 2) % n];
      for (u32 power = 0; power < 16; ++power)
        all[cell][power] += value * basis[a][power / 4] * basis[b][power % 4];
    }
  }
  return all;
}

}  // namespace lockstep
