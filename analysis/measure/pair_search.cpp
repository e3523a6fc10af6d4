#include "measure/pair_search.hpp"

#include <algorithm>
#include <numeric>

#include "measure/probes.hpp"
#include "neighbor/list_geometry.hpp"

namespace lockstep {

// An open axis is searched as a periodic one, with so much room that no pair reaches across.
PairSearch::PairSearch(const Snapshot& frame, std::span<const u32> atoms, std::span<const u32> tags,
                       double radius) {
  const Cell& cell = frame.cell;
  Bounds bounds;
  for (const u32 atom : atoms) bounds.add(cell.fractions(frame.positions[atom]));
  const Vec3 widths = cell.box().widths();
  const Vec3 stretch = per_axis([&](std::size_t axis) {
    return cell.periodic()[axis]
               ? 1
               : bounds.high[axis] - bounds.low[axis] + 2.1 * radius / widths[axis];
  });
  const auto& [a, b, c] = cell.box().aligned();
  const Box box({stretch.x * a, stretch.y * b, stretch.z * c});

  const auto part = [&](std::size_t vector, std::size_t axis) {
    const Mat3& vectors = box.vectors();
    return static_cast<float>(vectors[vector][axis] /
                              (axis == vector ? 0x1p32 : vectors[vector][vector]));
  };
  shape_ = {{part(0, 0), part(1, 1), part(2, 2)}, part(1, 0), part(2, 0), part(2, 1)};
  // Thinner rows fit the sphere better, but each row has an overhead.
  const double rows = std::clamp(
      radius * std::cbrt(static_cast<double>(atoms.size()) / box.volume()) / 3, 1.0, 4.0);
  grid_ = plan_cells(box, radius * (1 + rounding_margin(box)), {6 * rows, rows, rows},
                     2.0 * static_cast<double>(atoms.size()) + 64);

  std::vector<kernel::Position> unsorted(atoms.size());
  starts_.resize(std::size_t{grid_.x.cells} * grid_.y.cells * grid_.z.cells + 1);
  for (std::size_t index = 0; index < atoms.size(); ++index) {
    const Vec3 fractions = cell.fractions(frame.positions[atoms[index]]);
    const auto fixed = [&](std::size_t axis) {
      return fixed_fraction(fractions[axis] / stretch[axis]);
    };
    unsorted[index] = {fixed(0), fixed(1), fixed(2), tags[index]};
    ++starts_[kernel::host::cell_of(grid_, unsorted[index])];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  positions_.resize(atoms.size());
  for (const kernel::Position& position : unsorted)
    positions_[--starts_[kernel::host::cell_of(grid_, position)]] = position;
}

Spacing::Spacing(const Snapshot& frame, std::span<const u32> atoms) {
  constexpr std::size_t probes = 32;
  if (atoms.size() < 2) return;
  std::vector<double> nearest(probes);
  std::vector<double> twelfth(probes);
#pragma omp parallel for
  for (std::size_t probe = 0; probe < probes; ++probe) {
    const u32 centre = atoms[probe_atom(probe, atoms.size())];
    std::vector<double> squares(std::min<std::size_t>(12, atoms.size() - 1), HUGE_VAL);
    for (const u32 atom : atoms) {
      const Vec3 apart = frame.cell.nearest_image(frame.positions[atom] - frame.positions[centre]);
      if (atom == centre || dot(apart, apart) >= squares.back()) continue;
      squares.back() = dot(apart, apart);
      std::sort(squares.begin(), squares.end());
    }
    nearest[probe] = std::sqrt(squares.front());
    twelfth[probe] = std::sqrt(squares.back());
  }
  std::sort(nearest.begin(), nearest.end());
  std::sort(twelfth.begin(), twelfth.end());
  if (twelfth[probes / 2] > 0) shell = twelfth[probes / 2];
  contact = nearest[probes / 4] > 0 ? nearest[probes / 4] : shell;
}

}  // namespace lockstep
