#include "formats/topology/local_frame_site.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lockstep {

std::optional<VirtualSite> as_virtual_site(const LocalFrameSite& site) {
  using Kind = VirtualSite::Kind;
  // A coordinate this small, in angstroms, is the rounding of a sine.
  const auto vanishes = [](double value) { return std::abs(value) < 1e-9; };
  const auto sum = [](const std::vector<double>& all) {
    return std::accumulate(all.begin(), all.end(), 0.0);
  };
  const std::size_t count = site.parents.size();
  if (count < 2 || !vanishes(sum(site.origin) - 1) || !vanishes(sum(site.x)) ||
      !vanishes(sum(site.y)) || !vanishes(site.place.z))
    return std::nullopt;
  if (vanishes(site.place.x) && vanishes(site.place.y))
    return VirtualSite{site.atom, site.parents, {site.origin.begin() + 1, site.origin.end()}};

  const auto base =
      static_cast<std::size_t>(std::ranges::find(site.origin, 1.0) - site.origin.begin());
  if (base == count || std::ranges::count(site.origin, 0.0) + 1 != std::ssize(site.origin) ||
      vanishes(site.x[base]))
    return std::nullopt;
  std::vector<std::size_t> along, across;
  for (std::size_t n = 0; n < count; ++n) {
    if (n != base && site.x[n] != 0) along.push_back(n);
    if (n != base && site.x[n] == 0 && site.y[n] != 0) across.push_back(n);
  }
  // Lockstep's sites measure their lengths from the first parent towards the others.
  const double length = site.x[base] < 0 ? site.place.x : -site.place.x;
  VirtualSite result = {site.atom, {site.parents[base]}, {length}, Kind::on_line};
  for (const std::size_t n : along) result.parents.push_back(site.parents[n]);
  if (vanishes(site.place.y) && along.size() == 1) return result;
  if (vanishes(site.place.y) && along.size() == 2) {
    result.kind = Kind::in_plane;
    result.weights = {-site.x[along[1]] / site.x[base], length};
    return result;
  }
  if (along.size() != 1 || across.size() != 1) return std::nullopt;
  result.kind = Kind::at_angle;
  result.parents.push_back(site.parents[across[0]]);
  result.weights.push_back(site.y[across[0]] > 0 ? site.place.y : -site.place.y);
  return result;
}

}  // namespace lockstep
