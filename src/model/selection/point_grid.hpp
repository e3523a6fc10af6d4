#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/integers.hpp"
#include "core/vector.hpp"

namespace lockstep {

/// Finds the points within a radius of any place, in double precision. It tries every periodic
/// image, so it is exact for any radius and any tilt. It uses only operations that IEEE 754 fixes,
/// since a deck's groups depend on it.
class PointGrid {
 public:
  PointGrid(std::span<const Vec3> points, const Mat3& box, std::array<bool, 3> periodic,
            double radius);

  /// Calls visit(index, separation) for each image of a point within the radius, until that returns
  /// true. The separation leads from the place to the image. Returns true if a visit did.
  template <class Visit>
  bool find(Vec3 place, Visit visit) const {
    const Vec3 centre = fractions(place);
    const std::array<Span, 3> spans = {span(centre, 0), span(centre, 1), span(centre, 2)};
    for (i64 c = spans[2].first; c <= spans[2].last; ++c) {
      for (i64 b = spans[1].first; b <= spans[1].last; ++b) {
        for (i64 a = spans[0].first; a <= spans[0].last; ++a) {
          const auto [cell, laps] = folded({a, b, c});
          const Vec3 shift = (laps - centre) * box_;
          for (u32 slot = starts_[cell]; slot < starts_[cell + 1]; ++slot) {
            const Vec3 separation = members_[slot].place + shift;
            if (dot(separation, separation) <= radius_ * radius_ &&
                visit(members_[slot].index, separation))
              return true;
          }
        }
      }
    }
    return false;
  }

 private:
  struct Member {
    Vec3 place;  ///< The place is wrapped into the box.
    u32 index = 0;
  };
  struct Span {
    i64 first = 0, last = 0;
  };

  /// These are wrapped along periodic axes.
  Vec3 fractions(Vec3 place) const;
  /// Returns the cell along an axis, which along a periodic one may lie in an image of the box.
  i64 cell_at(double fraction, std::size_t axis) const;
  Span span(Vec3 centre, std::size_t axis) const;
  /// Returns the index of a cell, and the image of the box in which it lies.
  std::pair<std::size_t, Vec3> folded(std::array<i64, 3> cell) const;

  Mat3 box_, reciprocal_;
  std::array<bool, 3> periodic_;
  double radius_;
  Vec3 low_, extent_{1, 1, 1};  ///< The grid covers this much of each box vector.
  Vec3 reach_;                  ///< This is the radius, in box vectors.
  std::array<i64, 3> cells_{};
  std::vector<u32> starts_;
  std::vector<Member> members_;
};

}  // namespace lockstep
