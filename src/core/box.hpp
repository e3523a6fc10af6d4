#pragma once

#include <array>

#include "core/integers.hpp"
#include "core/vector.hpp"

namespace lockstep {

/// A position in fixed point: along each box vector, image + fraction / 2^64.
struct FixedPosition {
  std::array<u64, 3> fraction{};
  std::array<i32, 3> image{};

  bool operator==(const FixedPosition&) const = default;
};

/// The fractions as numbers from 0 to 1.
Vec3 fractions_of(const FixedPosition& position);

/// A periodic cell with a corner at the origin.
///
/// The user's frame is the one in which the vectors were given. The engine works in a frame that is
/// turned, and for a left-handed cell mirrored, so that a lies along x and b in the xy plane.
class Box {
 public:
  /// Throws InputError for a cell that is flat or beyond the range of the arithmetic.
  explicit Box(const Mat3& vectors);
  /// From the engine's axes in the user's frame, and the vectors in the engine's.
  Box(const Mat3& axes, const Mat3& aligned);
  static Box orthogonal(Vec3 edges);

  /// With other vectors, given in the engine's frame. That frame stays.
  Box reshaped(const Mat3& aligned) const { return {axes_, aligned}; }
  const Mat3& axes() const { return axes_; }
  /// Whether the user's frame is not the engine's.
  bool turned() const { return vectors_ != aligned_; }
  bool operator==(const Box&) const = default;

  /// a, b and c, in the user's frame.
  const Mat3& vectors() const { return vectors_; }
  /// a, b and c in the engine's frame: a lower triangular matrix with a positive diagonal.
  const Mat3& aligned() const { return aligned_; }
  bool tilted() const;
  double volume() const;
  /// The distance between each pair of opposite faces.
  Vec3 widths() const;
  double smallest_width() const;
  /// The sum of edge over width: 3 for an orthogonal box. Rounding errors of distances grow with
  /// it.
  double skew() const;

  Vec3 to_engine(Vec3 vector) const { return axes_ * vector; }
  Vec3 to_user(Vec3 vector) const { return vector * axes_; }
  Mat3 to_user(const Mat3& tensor) const;

  /// Of a point in the user's frame. Throws InputError if it is 2^30 boxes away or more.
  FixedPosition locate(Vec3 point) const;
  /// In the user's frame, inside the cell.
  Vec3 wrapped(const FixedPosition& position) const { return fractions_of(position) * vectors_; }
  /// a - b in the user's frame. It is the nearest image if that is within half the smallest width.
  Vec3 separation(const FixedPosition& a, const FixedPosition& b) const;

 private:
  void require_sound() const;

  Mat3 vectors_;
  Mat3 axes_;  ///< The engine's axes, in the user's frame.
  Mat3 aligned_;
};

}  // namespace lockstep
