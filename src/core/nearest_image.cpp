#include "core/nearest_image.hpp"

#include <algorithm>

namespace lockstep {
namespace {

/// Visits the images that lie within two box vectors of the origin along z and y, each nearest
/// along x. Vectors are in the engine's frame.
template <class Visit>
void for_near_images(const Box& box, Vec3 vector, Visit visit) {
  const auto& [a, b, c] = box.aligned();
  for (int k = -2; k <= 2; ++k) {
    const Vec3 layer = vector + (k - std::round(vector.z / c.z)) * c;
    for (int j = -2; j <= 2; ++j) {
      const Vec3 row = layer + (j - std::round(layer.y / b.y)) * b;
      visit(row - std::round(row.x / a.x) * a);
    }
  }
}

}  // namespace

// The kernels' holds_cutoff has the same limits.
double longest_cutoff_in(const Box& box) {
  const auto& [a, b, c] = box.aligned();
  double shortest = a.x;
  for_near_images(box, {}, [&](Vec3 image) {
    if (image != Vec3{}) shortest = std::min(shortest, norm(image));
  });
  return std::max(box.smallest_width() / 2, std::min({0.4999 * shortest, 0.9 * b.y, 0.9 * c.z}));
}

Vec3 nearest_image(const Box& box, Vec3 vector) {
  Vec3 nearest = vector;
  if (!box.tilted()) return nearest;
  for_near_images(box, box.to_engine(vector), [&](Vec3 image) {
    if (dot(image, image) < (1 - 1e-12) * dot(nearest, nearest)) nearest = box.to_user(image);
  });
  return nearest;
}

}  // namespace lockstep
