#include "core/box.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

// Within these, squares and reciprocals of distances stay far from the ends of float32.
constexpr double narrowest = 1e-3;
constexpr double longest = 1e8;
constexpr double most_skewed = 1e3;

}  // namespace

Vec3 fractions_of(const FixedPosition& position) {
  // Dropping the bits that a double cannot hold keeps the result below 1.
  const auto scaled = [&](std::size_t axis) {
    return static_cast<double>(position.fraction[axis] >> 11) * 0x1p-53;
  };
  return {scaled(0), scaled(1), scaled(2)};
}

Box::Box(const Mat3& vectors) : vectors_(vectors) {
  const auto& [a, b, c] = vectors;
  axes_[0] = a / norm(a);
  const Vec3 normal = cross(axes_[0], b);
  axes_[2] = normal / norm(normal);
  axes_[1] = cross(axes_[2], axes_[0]);
  if (dot(axes_[2], c) < 0) axes_[2] = -1.0 * axes_[2];
  aligned_ = {Vec3{dot(a, axes_[0]), 0, 0}, Vec3{dot(b, axes_[0]), dot(b, axes_[1]), 0}, axes_ * c};
  require_sound();
}

Box::Box(const Mat3& axes, const Mat3& aligned)
    : vectors_{aligned[0] * axes, aligned[1] * axes, aligned[2] * axes},
      axes_(axes),
      aligned_(aligned) {
  require_sound();
}

void Box::require_sound() const {
  const auto& [a, b, c] = vectors_;
  if (!(volume() > 0 && skew() < most_skewed)) {
    throw InputError(
        "the box is flat: its three vectors are zero or lie in one plane, or nearly so");
  }
  if (smallest_width() < narrowest || std::max({norm(a), norm(b), norm(c)}) > longest) {
    throw InputError(fmt::format("the box must measure between {:g} and {:g} in every direction",
                                 narrowest, longest));
  }
}

Box Box::orthogonal(Vec3 edges) {
  return Box({Vec3{edges.x, 0, 0}, Vec3{0, edges.y, 0}, Vec3{0, 0, edges.z}});
}

bool Box::tilted() const { return aligned_[1].x != 0 || aligned_[2].x != 0 || aligned_[2].y != 0; }

double Box::volume() const { return aligned_[0].x * aligned_[1].y * aligned_[2].z; }

Vec3 Box::widths() const {
  const auto& [a, b, c] = aligned_;
  // In this form, a direction with no tilt has exactly the width of its edge.
  return {a.x / norm({1, b.x / b.y, (b.x * c.y - b.y * c.x) / (b.y * c.z)}),
          b.y / norm({0, 1, c.y / c.z}), c.z};
}

double Box::smallest_width() const {
  const Vec3 w = widths();
  return std::min({w.x, w.y, w.z});
}

double Box::skew() const {
  const Vec3 w = widths();
  return norm(aligned_[0]) / w.x + norm(aligned_[1]) / w.y + norm(aligned_[2]) / w.z;
}

Mat3 Box::to_user(const Mat3& tensor) const {
  const Mat3 half = {to_user(tensor[0]), to_user(tensor[1]), to_user(tensor[2])};
  const auto row = [&](std::size_t i) {
    return Vec3{axes_[0][i], axes_[1][i], axes_[2][i]} * half;
  };
  return {row(0), row(1), row(2)};
}

FixedPosition Box::locate(Vec3 point) const {
  const auto& [a, b, c] = aligned_;
  const Vec3 p = to_engine(point);
  const double w = p.z / c.z;
  const double v = (p.y - w * c.y) / b.y;
  const Vec3 coordinates = {(p.x - v * b.x - w * c.x) / a.x, v, w};

  FixedPosition position;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!(std::abs(coordinates[axis]) < 0x1p30))
      throw InputError("the atom is too far outside the box");
    const auto fixed = static_cast<i128>(coordinates[axis] * 0x1p64);
    position.fraction[axis] = static_cast<u64>(fixed);
    position.image[axis] = static_cast<i32>(fixed >> 64);
  }
  return position;
}

Vec3 Box::separation(const FixedPosition& a, const FixedPosition& b) const {
  const auto along = [&](std::size_t axis) {
    return static_cast<double>(static_cast<i64>(a.fraction[axis] - b.fraction[axis])) * 0x1p-64;
  };
  return Vec3{along(0), along(1), along(2)} * vectors_;
}

}  // namespace lockstep
