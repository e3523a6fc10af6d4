#include "measure/site_lattice.hpp"

#include <algorithm>
#include <complex>
#include <set>

#include "measure/probes.hpp"

namespace lockstep {
namespace {

constexpr std::size_t fitted_atoms = 2000;
constexpr int most_refinements = 30;
// These are in spacings of the lattice.
constexpr double settled_move = 1e-3;
constexpr double close_to_site = 0.25;

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

double usual_spacing(const NearestAtoms& search, std::span<const Vec3> sites) {
  std::vector<double> distances;
  std::vector<NearestAtoms::Neighbor> nearest;
  for (const u32 site : probe_atoms(sites.size(), 100)) {
    search.find_around(site, sites[site], 1, nearest);
    distances.push_back(nearest.empty() ? 1 : std::sqrt(nearest.front().square));
  }
  return median_of(distances);
}

/// Returns the vector that most of these are close to. It is their circular mean along a periodic
/// axis, and their median along an open one.
Vec3 common_shift(const Cell& cell, std::span<const Vec3> shifts) {
  constexpr double circle = 2 * std::numbers::pi;
  const Vec3 fractions = per_axis([&](std::size_t axis) {
    std::vector<double> parts;
    std::complex<double> on_circle;
    for (const Vec3& shift : shifts)
      on_circle +=
          std::polar(1.0, circle * parts.emplace_back(dot(cell.reciprocal()[axis], shift)));
    return cell.periodic()[axis] ? std::arg(on_circle) / circle : median_of(parts);
  });
  return fractions * cell.box().vectors();
}

}  // namespace

SiteLattice::SiteLattice(const Cell& cell, std::vector<Vec3> sites)
    : cell_(cell),
      sites_(std::move(sites)),
      search_(cell, sites_),
      spacing_(usual_spacing(search_, sites_)) {}

NearestAtoms::Neighbor SiteLattice::nearest_site(Vec3 point) const {
  thread_local std::vector<NearestAtoms::Neighbor> nearest;
  search_.find(point, 1, nearest);
  return nearest.front();
}

// The misses are fitted by a constant, and by a slope with the height along each open axis.
double SiteLattice::improve(AffineMap& map, std::vector<Match> matches) const {
  // Defects and atoms that have wandered off have no say.
  std::vector<double> distances(matches.size());
  std::ranges::transform(matches, distances.begin(), [](const Match& m) { return norm(m.miss); });
  const double furthest = 2.5 * median_of(distances);
  std::erase_if(matches, [&](const Match& match) { return norm(match.miss) > furthest; });

  Mat3 normals{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!cell_.periodic()[axis])
      normals[axis] = cell_.reciprocal()[axis] / norm(cell_.reciprocal()[axis]);
  }
  const double weight = 1 / static_cast<double>(matches.size());
  Vec3 centre, mean_miss;
  for (const auto& [target, miss] : matches) {
    centre += weight * (target - miss);
    mean_miss += weight * miss;
  }
  // The diagonal keeps the slope at zero along an axis where the sites have no extent.
  const double least = spacing_ * spacing_;
  Mat3 spread = {{{least, 0, 0}, {0, least, 0}, {0, 0, least}}};
  Mat3 moments{};
  for (const auto& [target, miss] : matches) {
    const Vec3 heights = normals * (target - miss - centre);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      spread[axis] += weight * heights[axis] * heights;
      moments[axis] += weight * heights[axis] * miss;
    }
  }
  const Mat3 inverse = reciprocal_of(spread);
  const auto sloped = [&](Vec3 vector) { return (inverse * (normals * vector)) * moments; };
  for (Vec3& row : map.rows) row += sloped(row);
  map.shift += mean_miss + sloped(map.shift - centre);
  double moved = 0;
  for (const Match& match : matches)
    moved = std::max(moved, norm(mean_miss + sloped(match.target - match.miss - centre)));
  return moved;
}

SiteLattice::Fit SiteLattice::refined(AffineMap map, std::span<const Vec3> atoms) const {
  const std::vector<u32> probes = probe_atoms(atoms.size(), fitted_atoms);
  std::set<u32> taken;
  for (int round = 0; round < most_refinements; ++round) {
    taken.clear();
    std::vector<Match> matches;
    for (const u32 atom : probes) {
      const NearestAtoms::Neighbor site = nearest_site(map(atoms[atom]));
      matches.push_back({sites_[site.atom], site.apart});
      if (norm(site.apart) < close_to_site * spacing_) taken.insert(site.atom);
    }
    if (improve(map, std::move(matches)) < settled_move * spacing_) break;
  }
  return {map, static_cast<double>(taken.size()) / static_cast<double>(probes.size())};
}

std::vector<AffineMap> SiteLattice::maps_to(std::span<const Vec3> origins,
                                            std::span<const Vec3> atoms,
                                            const AffineMap& start) const {
  const std::vector<u32> probes = probe_atoms(atoms.size(), fitted_atoms);
  std::vector<Vec3> shifts(probes.size());
  std::ranges::transform(probes, shifts.begin(),
                         [&](u32 atom) { return origins[atom] - start(atoms[atom]); });
  const AffineMap drifted = start.shifted(common_shift(cell_, shifts));
  AffineMap strained = drifted;
  for (int round = 0; round < most_refinements; ++round) {
    std::vector<Match> matches(probes.size());
    std::ranges::transform(probes, matches.begin(), [&](u32 atom) {
      return Match{origins[atom], cell_.nearest_image(origins[atom] - strained(atoms[atom]))};
    });
    if (improve(strained, std::move(matches)) < settled_move * spacing_) break;
  }
  return {strained, drifted};
}

std::vector<AffineMap> SiteLattice::maps_near(std::span<const Vec3> atoms,
                                              const AffineMap& start) const {
  std::vector<AffineMap> maps;
  std::vector<NearestAtoms::Neighbor> nearest;
  for (const u32 atom : probe_atoms(atoms.size(), 3)) {
    search_.find(start(atoms[atom]), 5, nearest);
    for (const NearestAtoms::Neighbor& site : nearest) maps.push_back(start.shifted(site.apart));
  }
  return maps;
}

SiteLattice::Fit SiteLattice::best_fit(std::span<const Vec3> atoms,
                                       std::span<const AffineMap> guesses) const {
  constexpr double clearly = 0.02;
  Fit best = refined(guesses.front(), atoms);
  for (const AffineMap& guess : guesses.subspan(1)) {
    if (best.quality + clearly >= 1) break;
    const Fit fit = refined(guess, atoms);
    if (fit.quality > best.quality + clearly) best = fit;
  }
  return best;
}

}  // namespace lockstep
