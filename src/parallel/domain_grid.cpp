#include "parallel/domain_grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace lockstep {
namespace {

/// The cuts whose subdomains have the least surface, which is what their halos go by. A cut along x
/// costs more, because atoms are sorted in rows along it.
std::array<u32, 3> subdomains_along_axes(Vec3 widths, u32 count) {
  const auto surface = [&](std::array<u32, 3> parts) {
    double sum = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      sum += parts[axis] > 1 ? (axis == 0 ? 1.3 : 1) * parts[axis] / widths[axis] : 0;
    return sum;
  };
  std::array<u32, 3> best = {1, 1, count};
  for (u32 x = 1; x <= count; ++x) {
    for (u32 y = 1; x * y <= count; ++y) {
      const std::array parts = {x, y, count / (x * y)};
      if (count % (x * y) == 0 && surface(parts) < surface(best)) best = parts;
    }
  }
  return best;
}

// Enough to place a cut to about a percent, with 64 subdomains.
constexpr std::size_t sampled_atoms = 1 << 19;
// Equal subdomains fit a grid of cells, which is worth so large a part of a subdomain's atoms.
constexpr double even_enough = 0.04;
constexpr double thinnest = 0x1p-20;
// A load goes with the rank as well as with the place, so a whole step could overshoot.
constexpr double balancing_step = 0.5;

void keep_apart(std::vector<double>& cuts) {
  for (std::size_t n = 1; n + 1 < cuts.size(); ++n)
    cuts[n] = std::min(std::max(cuts[n], cuts[n - 1] + thinnest),
                       1 - thinnest * static_cast<double>(cuts.size() - 1 - n));
}

/// `loads` has one for each part, which counts as spread evenly over it.
void shift_cuts(std::vector<double>& cuts, const std::vector<double>& loads) {
  const double share = std::reduce(loads.begin(), loads.end()) / static_cast<double>(loads.size());
  if (!(share > 0)) return;
  const std::vector<double> old = cuts;
  std::size_t part = 0;
  double before = 0;
  for (std::size_t n = 1; n < loads.size(); ++n) {
    const double wanted = share * static_cast<double>(n);
    while (before + loads[part] < wanted) before += loads[part++];
    const double even = old[part] + (old[part + 1] - old[part]) * (wanted - before) / loads[part];
    cuts[n] += balancing_step * (even - old[n]);
  }
  keep_apart(cuts);
}

u64 fixed_cut(double cut) { return static_cast<u64>(0x1p32 * cut); }

u64 reach_of(double radius, double width) {
  return static_cast<u64>(std::ceil(std::min(radius / width, 1.0) * 0x1p32));
}

}  // namespace

DomainGrid::DomainGrid(const System& system, u32 count)
    : parts_(subdomains_along_axes(system.box.widths(), count)) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    cuts_[axis].resize(count / stride(axis) / parts_[axis]);
  // An odd stride is seldom in step with a lattice.
  const std::size_t step = system.atoms.size() / sampled_atoms | 1;
  std::vector<Vec3> sample;
  for (std::size_t id = 0; id < system.atoms.size(); id += step) {
    const auto along = [&](std::size_t axis) {
      return 0x1p-64 * static_cast<double>(system.atoms[id].position.fraction[axis]);
    };
    sample.push_back({along(0), along(1), along(2)});
  }
  cut_evenly(2, 0, sample);
}

void DomainGrid::cut_evenly(std::size_t axis, u32 first, std::span<Vec3> atoms) {
  const u32 parts = parts_[axis];
  const auto along = [axis](const Vec3& place) { return place[axis]; };
  if (parts > 1) std::ranges::sort(atoms, {}, along);
  Cuts& cuts = cuts_[axis][first / stride(axis) / parts];
  for (u32 part = 0; part < parts; ++part) {
    const std::size_t begin = atoms.size() * part / parts;
    const double even = 1.0 * part / parts;
    const auto below = std::ranges::lower_bound(atoms, even, {}, along) - atoms.begin();
    const double misplaced = std::abs(static_cast<double>(below) - static_cast<double>(begin));
    const bool nearly_even = misplaced * parts <= even_enough * static_cast<double>(atoms.size());
    cuts.push_back(nearly_even ? even : atoms[begin][axis]);
    if (axis > 0)
      cut_evenly(axis - 1, first + part * stride(axis),
                 atoms.subspan(begin, atoms.size() * (part + 1) / parts - begin));
  }
  cuts.push_back(1);
  keep_apart(cuts);
}

kernel::Subdomain DomainGrid::operator[](u32 number) const {
  const auto along = [&](std::size_t axis) -> kernel::SubdomainAxis {
    const u32 piece = number / stride(axis);
    const auto cut = [&](u32 offset) {
      return fixed_cut(cuts_[axis][piece / parts_[axis]][piece % parts_[axis] + offset]);
    };
    return {static_cast<u32>(cut(0)), static_cast<u32>(cut(1) - 1 - cut(0))};
  };
  return {along(0), along(1), along(2)};
}

u32 DomainGrid::holder_of(kernel::Position position) const {
  const std::array fractions = {position.x, position.y, position.z};
  u32 piece = 0;
  for (const std::size_t axis : {2, 1, 0}) {
    const Cuts& cuts = cuts_[axis][piece];
    const auto above = std::ranges::upper_bound(cuts, u64{fractions[axis]}, {}, fixed_cut);
    piece = piece * parts_[axis] + static_cast<u32>(above - cuts.begin() - 1);
  }
  return piece;
}

void DomainGrid::balance(std::span<const double> loads) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    auto load = loads.begin();
    for (Cuts& cuts : cuts_[axis]) {
      std::vector<double> of_parts;
      for (u32 part = 0; part < parts_[axis]; ++part, load += stride(axis))
        of_parts.push_back(std::reduce(load, load + stride(axis)));
      shift_cuts(cuts, of_parts);
    }
  }
}

kernel::Subdomain widened(kernel::Subdomain subdomain, const Box& box, double radius) {
  const auto along = [&](kernel::SubdomainAxis axis, double width) -> kernel::SubdomainAxis {
    const u64 reach = reach_of(radius, width);
    return {static_cast<u32>(axis.first - reach),
            static_cast<u32>(std::min<u64>(axis.extent + 2 * reach, ~0u))};
  };
  const Vec3 widths = box.widths();
  return {along(subdomain.x, widths.x), along(subdomain.y, widths.y), along(subdomain.z, widths.z)};
}

}  // namespace lockstep
