#include "measure/rigid_modes.hpp"

#include <fmt/format.h>

#include "lockstep/errors.hpp"

#include <utility>

namespace lockstep {
namespace {

/// Returns the constraints with the file's own indices of atoms.
std::vector<Link> constraints_in_file(const Contents& contents, const Setup& setup,
                                      std::span<const u32> atoms) {
  const auto index_of = [&](u32 place) {
    if (contents.places.empty()) return std::min(place, contents.atoms());
    const auto found = std::ranges::lower_bound(contents.places, place);
    return found != contents.places.end() && *found == place
               ? static_cast<u32>(found - contents.places.begin())
               : contents.atoms();
  };
  std::vector<Link> links;
  for (const auto& [first, second] : setup.constraints) {
    const Link link = link_of(index_of(first), index_of(second));
    if (link[1] < contents.atoms()) {
      links.push_back(link);
    } else if (std::ranges::binary_search(atoms, link[0])) {
      throw InputError(fmt::format("'{}' has only some of the atoms that constraints tie together",
                                   contents.name));
    }
  }
  return links;
}

double product_of(std::span<const Vec3> a, std::span<const Vec3> b) {
  double sum = 0;
  for (std::size_t index = 0; index < a.size(); ++index) sum += dot(a[index], b[index]);
  return sum;
}

}  // namespace

RigidModes::RigidModes(const Contents& contents, const Setup& setup, std::span<const u32> atoms) {
  const Partners partners(constraints_in_file(contents, setup, atoms), contents.atoms());
  std::vector<std::optional<u32>> place_of(contents.atoms());
  for (u32 first = 0; first < contents.atoms(); ++first) {
    if (place_of[first] || partners[first].empty()) continue;
    Cluster& cluster = clusters_.emplace_back(Cluster{{first}});
    place_of[first] = 0;
    for (u32 place = 0; place < cluster.atoms.size(); ++place) {
      for (const u32 other : partners[cluster.atoms[place]]) {
        const u32 partner = place_of[other].value_or(cluster.atoms.size());
        if (!std::exchange(place_of[other], partner)) cluster.atoms.push_back(other);
        if (partner > place) cluster.links.push_back({place, partner});
      }
    }
  }
}

// The gradients of the constraints are orthonormalised by the Gram-Schmidt process.
void RigidModes::each(const Snapshot& frame, const std::function<double(u32)>& mobility,
                      const Visit& visit) const {
  for (const auto& [atoms, links] : clusters_) {
    std::vector<std::vector<Vec3>> modes;
    for (const auto& [a, b] : links) {
      const Vec3 along = frame.cell.box().to_engine(
          frame.cell.nearest_image(frame.positions[atoms[a]] - frame.positions[atoms[b]]));
      std::vector<Vec3> mode(atoms.size());
      mode[a] = std::sqrt(mobility(atoms[a])) * along;
      mode[b] = -std::sqrt(mobility(atoms[b])) * along;
      const double whole = product_of(mode, mode);
      for (const std::vector<Vec3>& earlier : modes) {
        const double overlap = product_of(mode, earlier);
        for (std::size_t index = 0; index < mode.size(); ++index)
          mode[index] += -overlap * earlier[index];
      }
      const double left = product_of(mode, mode);
      if (!(left > 1e-10 * whole)) continue;
      for (Vec3& part : mode) part = part / std::sqrt(left);
      visit(atoms, mode);
      modes.push_back(std::move(mode));
    }
  }
}

}  // namespace lockstep
