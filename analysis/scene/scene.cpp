#include "scene/scene.hpp"

#include "measure/probes.hpp"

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

Property SceneOptions::coloring() const {
  if (color.empty()) return has_backbone() ? Property::chain : Property::species;
  return property_named(color).value();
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
  Bounds bounds = hidden;
  float radius = hidden_radius;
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

void Scene::remove(const std::function<bool(const Sphere&)>& unwanted) {
  constexpr u32 gone = ~0U;
  std::vector<u32> places(spheres.size(), gone);
  u32 kept = 0;
  for (std::size_t index = 0; index < spheres.size(); ++index) {
    const Sphere sphere = spheres[index];
    if (unwanted(sphere)) {
      hidden.add(cell.fractions(sphere.centre));
      hidden_radius = std::max(hidden_radius, sphere.radius);
    } else {
      places[index] = kept;
      spheres[kept++] = sphere;
    }
  }
  spheres.resize(kept);
  for (Bond& bond : bonds) bond = {places[bond[0]], places[bond[1]]};
  std::erase_if(bonds, [&](const Bond& bond) { return bond[0] == gone || bond[1] == gone; });
}

}  // namespace lockstep
