#include "scene/clip_plane.hpp"

#include <fmt/format.h>

#include "lockstep/errors.hpp"
#include "scene/camera.hpp"

namespace lockstep {

std::optional<ClipPlane> ClipPlane::parse(const std::string& text) {
  if (text.empty()) return {};
  const std::size_t equals = text.find('=');
  const std::string direction = text.substr(0, equals);
  const std::vector<double> place =
      number_list(equals == std::string::npos ? "0.5" : text.substr(equals + 1));
  const std::vector<double> numbers = number_list(direction);
  const Vec3 normal = per_axis([&](std::size_t axis) {
    const std::string name(1, "xyz"[axis]);
    return numbers.size() == 3                     ? numbers[axis]
           : direction == name                     ? 1
           : direction == fmt::format("-{}", name) ? -1
                                                   : 0;
  });
  if (!(norm(normal) > 0) || place.size() != 1 || place[0] < 0 || place[0] > 1) {
    throw InputError(
        fmt::format("--clip takes a direction and a place from 0 to 1, as in z=0.5, -x=0.3 or "
                    "1,1,0=0.5, and not '{}'",
                    text));
  }
  return ClipPlane{normal / norm(normal), place[0]};
}

std::string ClipPlane::text() const {
  return fmt::format("{:.4g},{:.4g},{:.4g}={:.4g}", normal.x, normal.y, normal.z, place);
}

double ClipPlane::height(const Scene& scene) const {
  Interval heights = {HUGE_VAL, -HUGE_VAL};
  for (const Vec3& corner : scene.corners())
    heights = {std::min(heights.low, dot(corner, normal)),
               std::max(heights.high, dot(corner, normal))};
  // Rounding must not split a plane of a lattice.
  return std::lerp(heights.low, heights.high, place + 1e-5);
}

void ClipPlane::cut(Scene& scene) const {
  const double limit = height(scene);
  scene.remove([&](const Sphere& sphere) { return dot(sphere.centre, normal) > limit; });
  std::erase_if(scene.mesh.triangles, [&](const std::array<u32, 3>& corners) {
    return dot(scene.mesh.vertices[corners[0]].place, normal) > limit;
  });
}

std::vector<Segment> ClipPlane::outline(const Scene& scene) const {
  const double limit = height(scene);
  std::vector<Vec3> points;
  for (const auto& [from, to] : scene.edges()) {
    const double part = (limit - dot(from, normal)) / dot(to - from, normal);
    if (part >= 0 && part <= 1) points.push_back(from + part * (to - from));
  }
  Vec3 middle;
  for (const Vec3& point : points) middle += point / static_cast<double>(points.size());
  const Vec3 first = points.empty() ? Vec3{} : points.front() - middle;
  const auto angle = [&](Vec3 point) {
    return std::atan2(dot(point - middle, cross(normal, first)), dot(point - middle, first));
  };
  std::sort(points.begin(), points.end(), [&](Vec3 a, Vec3 b) { return angle(a) < angle(b); });
  std::vector<Segment> sides(points.size());
  for (std::size_t index = 0; index < sides.size(); ++index)
    sides[index] = {points[index], points[(index + 1) % sides.size()]};
  return sides;
}

}  // namespace lockstep
