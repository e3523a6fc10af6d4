#include "model/site_placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

/// Parents in one place or in one line give no direction, and the site then stays with the first.
Vec3 direction_of(Vec3 v) { return norm(v) > 1e-9 ? v / norm(v) : Vec3{}; }

/// `arms` lead from the first parent to the others.
Vec3 offset_of(const VirtualSite& site, const std::vector<Vec3>& arms) {
  const std::vector<double>& w = site.weights;
  Vec3 offset;
  switch (site.kind) {
    case VirtualSite::Kind::linear:
      for (std::size_t n = 0; n < arms.size(); ++n) offset += w[n] * arms[n];
      break;
    case VirtualSite::Kind::on_line:
      return w[0] * direction_of(arms[0]);
    case VirtualSite::Kind::in_plane:
      return w[1] * direction_of(arms[0] + w[0] * (arms[1] - arms[0]));
    case VirtualSite::Kind::at_angle: {
      const Vec3 along = direction_of(arms[0]);
      return w[0] * along + w[1] * direction_of(arms[1] - dot(arms[1], along) * along);
    }
    case VirtualSite::Kind::out_of_plane:
      return w[0] * arms[0] + w[1] * arms[1] + w[2] * cross(arms[0], arms[1]);
    case VirtualSite::Kind::on_normal:
      return w[2] * direction_of(cross(w[0] * arms[1] - arms[0], w[1] * arms[2] - arms[0]));
  }
  return offset;
}

std::vector<Vec3> arms_of(const VirtualSite& site, const System& system) {
  std::vector<Vec3> arms(site.parents.size() - 1);
  for (std::size_t n = 0; n < arms.size(); ++n)
    arms[n] = system.separation(site.parents[n + 1], site.parents[0]);
  return arms;
}

/// How the offset changes as one arm moves along `change`.
Vec3 offset_slope(const VirtualSite& site, std::vector<Vec3> arms, std::size_t arm, Vec3 change) {
  if (site.kind == VirtualSite::Kind::linear) return site.weights[arm] * change;
  constexpr double step = 1e-5;
  arms[arm] += step * direction_of(change);
  const Vec3 ahead = offset_of(site, arms);
  arms[arm] += -2 * step * direction_of(change);
  return norm(change) / (2 * step) * (ahead - offset_of(site, arms));
}

void place(const VirtualSite& site, System& system) {
  const std::vector<Vec3> arms = arms_of(site, system);
  const Atom& base = system.atoms[site.parents[0]];
  Vec3 velocity = system.velocity_of(base);
  for (std::size_t n = 0; n < arms.size(); ++n) {
    const Vec3 other = system.velocity_of(system.atoms[site.parents[n + 1]]);
    velocity += offset_slope(site, arms, n, other - system.velocity_of(base));
  }
  Atom& atom = system.atoms[site.atom];
  atom.position = base.position;
  system.shift(atom.position, offset_of(site, arms));
  system.set_velocity(atom, velocity);
}

}  // namespace

std::vector<std::vector<const VirtualSite*>> site_generations(const Topology& topology) {
  std::vector<const VirtualSite*> waiting;
  std::vector<bool> unplaced;
  for (const VirtualSite& site : topology.sites) {
    waiting.push_back(&site);
    unplaced.resize(std::max<std::size_t>(unplaced.size(), site.atom + 1));
    unplaced[site.atom] = true;
  }
  constexpr std::size_t most_generations = 16;
  std::vector<std::vector<const VirtualSite*>> generations;
  while (!waiting.empty()) {
    const auto ready =
        std::stable_partition(waiting.begin(), waiting.end(), [&](const VirtualSite* site) {
          return std::ranges::any_of(site->parents,
                                     [&](u32 id) { return id < unplaced.size() && unplaced[id]; });
        });
    if (ready == waiting.end() || generations.size() == most_generations)
      throw InputError(
          fmt::format("the virtual site {} depends on itself, or on a chain of over {} other sites",
                      waiting[0]->atom + 1, most_generations - 1));
    for (const VirtualSite* site : generations.emplace_back(ready, waiting.end()))
      unplaced[site->atom] = false;
    waiting.erase(ready, waiting.end());
  }
  return generations;
}

void place_virtual_sites(System& system) {
  for (const std::vector<const VirtualSite*>& generation : site_generations(system.molecules())) {
    for (const VirtualSite* site : generation) place(*site, system);
  }
}

Mat3 pass_on_site_forces(const System& system, std::vector<Vec3>& forces) {
  Mat3 virial{};
  auto generations = site_generations(system.molecules());
  std::ranges::reverse(generations);
  for (const std::vector<const VirtualSite*>& generation : generations) {
    for (const VirtualSite* site : generation) {
      const std::vector<Vec3> arms = arms_of(*site, system);
      const Vec3 whole = std::exchange(forces[site->atom], {});
      forces[site->parents[0]] += whole;
      for (std::size_t row = 0; row < 3; ++row) virial[row] += -offset_of(*site, arms)[row] * whole;
      for (std::size_t n = 0; n < arms.size(); ++n) {
        const auto along = [&](Vec3 axis) {
          return dot(whole, offset_slope(*site, arms, n, axis));
        };
        const Vec3 part = {along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})};
        forces[site->parents[n + 1]] += part;
        forces[site->parents[0]] += -1.0 * part;
        for (std::size_t row = 0; row < 3; ++row) virial[row] += arms[n][row] * part;
      }
    }
  }
  return virial;
}

}  // namespace lockstep
