#include "measure/nearest_atoms.hpp"

#include <algorithm>

namespace lockstep {
namespace {

constexpr std::size_t leaf_nodes = 12;
// A point far beyond an open face is nearly as close to all images, and need not try them all.
constexpr int most_image_shells = 8;

}  // namespace

struct NearestAtoms::Query {
  std::size_t count;
  std::vector<Neighbor>& found;
  Vec3 point;
  double limit = HUGE_VAL;  ///< An atom at this squared distance or beyond is of no use.

  void offer(const Node& node) {
    const Vec3 apart = node.place - point;
    const double square = dot(apart, apart);
    if (square >= limit) return;
    if (found.size() < count) found.emplace_back();
    std::size_t rank = found.size() - 1;
    for (; rank > 0 && found[rank - 1].square > square; --rank) found[rank] = found[rank - 1];
    found[rank] = {node.atom, apart, square};
    if (found.size() == count) limit = found.back().square;
  }
};

NearestAtoms::NearestAtoms(const Cell& cell, std::span<const Vec3> positions)
    : cell_(cell), widths_(cell.box().widths()), nodes_(positions.size()) {
  for (u32 atom = 0; atom < positions.size(); ++atom) {
    nodes_[atom] = {cell.wrapped(positions[atom]), atom};
    bounds_.add(nodes_[atom].place);
  }
  divide(nodes_);
}

void NearestAtoms::divide(std::span<Node> nodes) {
  if (nodes.size() <= leaf_nodes) return;
  Bounds bounds;
  for (const Node& node : nodes) bounds.add(node.place);
  const Vec3 size = bounds.high - bounds.low;
  const u32 axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  const std::size_t middle = nodes.size() / 2;
  std::nth_element(nodes.begin(), nodes.begin() + std::ssize(nodes) / 2, nodes.end(),
                   [axis](const Node& a, const Node& b) { return a.place[axis] < b.place[axis]; });
  nodes[middle].axis = axis;
  divide(nodes.first(middle));
  divide(nodes.subspan(middle + 1));
}

/// `gaps` says how far the point is from the space of these nodes, along each axis.
void NearestAtoms::descend(std::span<const Node> nodes, Vec3 gaps, Query& query) {
  if (dot(gaps, gaps) >= query.limit) return;
  if (nodes.size() <= leaf_nodes) {
    for (const Node& node : nodes) query.offer(node);
    return;
  }
  const std::size_t middle = nodes.size() / 2;
  const Node& divider = nodes[middle];
  const double height = query.point[divider.axis] - divider.place[divider.axis];
  const std::span<const Node> below = nodes.first(middle);
  const std::span<const Node> above = nodes.subspan(middle + 1);
  descend(height < 0 ? below : above, gaps, query);
  query.offer(divider);
  gaps[divider.axis] = height;
  descend(height < 0 ? above : below, gaps, query);
}

void NearestAtoms::search_image(Vec3 point, Query& query) const {
  query.point = point;
  const Vec3 gaps = per_axis([&](std::size_t axis) {
    return std::max({bounds_.low[axis] - point[axis], point[axis] - bounds_.high[axis], 0.0});
  });
  descend(nodes_, gaps, query);
}

// The images of the box are searched in shells, until none is near enough to matter.
void NearestAtoms::find(Vec3 point, std::size_t count, std::vector<Neighbor>& found) const {
  found.clear();
  Query query{count, found};
  const Vec3 home = cell_.wrapped(point);
  const Vec3 place = cell_.fractions(home);
  search_image(home, query);
  for (int shell = 1; shell <= most_image_shells || found.size() < count; ++shell) {
    std::array<int, 3> low{}, high{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!cell_.periodic()[axis]) continue;
      const double reach = std::sqrt(query.limit) / widths_[axis];
      low[axis] = static_cast<int>(std::max<double>(std::floor(place[axis] - reach), -shell));
      high[axis] = static_cast<int>(std::min<double>(std::floor(place[axis] + reach), shell));
    }
    if (std::ranges::min(low) > -shell && std::ranges::max(high) < shell) return;
    for (int a = low[0]; a <= high[0]; ++a) {
      for (int b = low[1]; b <= high[1]; ++b) {
        for (int c = low[2]; c <= high[2]; ++c) {
          if (std::max({std::abs(a), std::abs(b), std::abs(c)}) == shell)
            search_image(home - Vec3{1.0 * a, 1.0 * b, 1.0 * c} * cell_.box().vectors(), query);
        }
      }
    }
  }
}

void NearestAtoms::find_around(u32 atom, Vec3 position, std::size_t count,
                               std::vector<Neighbor>& found) const {
  find(position, count + 1, found);
  // The atom comes first, unless others lie on top of it.
  const auto itself = std::ranges::find(found, atom, &Neighbor::atom);
  found.erase(itself != found.end() ? itself : found.begin());
}

void NearestAtoms::each_atom(std::size_t count, const Visit& visit) const {
#pragma omp parallel
  {
    std::vector<Neighbor> found;
#pragma omp for schedule(dynamic, 256)
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      find_around(nodes_[index].atom, nodes_[index].place, count, found);
      visit(nodes_[index].atom, found);
    }
  }
}

}  // namespace lockstep
