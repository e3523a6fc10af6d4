#include "scene/scene.hpp"

#include <numbers>

namespace lockstep {
namespace {

std::array<Vec3, 8> corners_of(const Cell& cell, const Bounds& fractions) {
  std::array<Vec3, 8> corners;
  for (std::size_t index = 0; index < corners.size(); ++index)
    corners[index] = cell.point_at(per_axis([&](std::size_t axis) {
      return (index >> axis & 1) != 0 ? fractions.high[axis] : fractions.low[axis];
    }));
  return corners;
}

/// Returns the outermost point along each of many directions, which come in opposite pairs.
std::vector<Vec3> outline_of(const CloseUp& close_up) {
  std::vector<Vec3> outline;
  for (const Vec3& direction : hemisphere_directions()) {
    const auto [low, high] =
        std::ranges::minmax(close_up.points, {}, [&](Vec3 point) { return dot(point, direction); });
    outline.push_back(low - close_up.margin * direction);
    outline.push_back(high + close_up.margin * direction);
  }
  return outline;
}

}  // namespace

std::vector<Vec3> hemisphere_directions() {
  constexpr int count = 100;
  std::vector<Vec3> directions;
  for (int index = 0; index < count; ++index) {
    const double z = (index + 0.5) / count;
    const double angle = 2 * std::numbers::pi * std::numbers::phi * index;
    const double across = std::sqrt(1 - z * z);
    directions.push_back({across * std::cos(angle), across * std::sin(angle), z});
  }
  return directions;
}

Coloring SceneOptions::coloring() const {
  if (color.empty()) return has_backbone() ? Coloring::chain : Coloring::species;
  return static_cast<Coloring>(std::ranges::find(coloring_names, color) - coloring_names.begin());
}

std::array<Vec3, 8> Scene::corners() const {
  const double depth = dimension == 2 ? cell.fractions({}).z : 0;
  return corners_of(cell, {{0, 0, depth}, {1, 1, dimension == 2 ? depth : 1}});
}

std::vector<Segment> Scene::edges() const {
  const std::array<Vec3, 8> ends = corners();
  std::vector<Segment> pairs;
  for (std::size_t index = 0; index < std::size_t{1} << dimension; ++index) {
    for (int axis = 0; axis < dimension; ++axis) {
      if ((index >> axis & 1) == 0) pairs.emplace_back(ends[index], ends[index | 1 << axis]);
    }
  }
  return pairs;
}

std::vector<Vec3> Scene::hull() const {
  if (close_up) return outline_of(*close_up);
  Bounds bounds;
  float radius = 0;
  for (const Sphere& sphere : spheres) {
    bounds.add(cell.fractions(sphere.centre));
    radius = std::max(radius, sphere.radius);
  }
  const Vec3 widths = cell.box().widths();
  const Vec3 margin = per_axis([&](std::size_t axis) { return radius / widths[axis]; });
  // Atoms are wrapped along a periodic axis, so there the hull is the same for all frames.
  for (const Vec3& corner : corners()) {
    if (has_box) bounds.add(cell.fractions(corner));
  }
  bounds = {bounds.low - margin, bounds.high + margin};
  const std::array<Vec3, 8> points = corners_of(cell, bounds);
  return {points.begin(), points.end()};
}

const Sphere* Scene::find(u32 atom) const {
  const auto found = std::ranges::lower_bound(spheres, atom, {}, &Sphere::atom);
  return found != spheres.end() && found->atom == atom ? &*found : nullptr;
}

}  // namespace lockstep
