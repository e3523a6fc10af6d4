#include "forces/bias/variable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

/// Returns the images that put the atoms together along an axis, with that of the first as it is.
/// A molecule is followed from atom to atom. Any other group is cut at its widest gap.
std::vector<i32> whole_images(const System& system, const std::vector<u32>& ids, std::size_t axis) {
  std::vector<u64> fractions(ids.size());
  std::ranges::transform(ids, fractions.begin(),
                         [&](u32 id) { return system.atoms[id].position.fraction[axis]; });
  const auto step = [](u64 from, u64 to) { return static_cast<i64>(to - from); };
  const auto is_long = [&](u64 from, u64 to) {
    return step(from, to) > i64{1} << 62 || step(from, to) < -(i64{1} << 62);
  };
  std::vector<i32> images(ids.size(), system.atoms[ids.front()].position.image[axis]);
  if (std::ranges::adjacent_find(fractions, is_long) == fractions.end()) {
    for (std::size_t n = 1; n < ids.size(); ++n) {
      const bool rises = step(fractions[n - 1], fractions[n]) >= 0;
      images[n] = images[n - 1] + (rises == (fractions[n] >= fractions[n - 1]) ? 0
                                   : rises                                     ? 1
                                                                               : -1);
    }
    return images;
  }
  std::vector<u64> sorted = fractions;
  std::ranges::sort(sorted);
  u64 lowest = sorted.front(), widest = sorted.front() - sorted.back();
  for (std::size_t n = 1; n < sorted.size(); ++n) {
    if (sorted[n] - sorted[n - 1] <= widest) continue;
    widest = sorted[n] - sorted[n - 1];
    lowest = sorted[n];
  }
  // A group that fills the axis, as a membrane does, has no gap to be cut at.
  const bool fills = widest < u64{1} << 60;
  for (std::size_t n = 0; n < ids.size(); ++n)
    images[n] = fills ? system.atoms[ids[n]].position.image[axis]
                      : images[n] + i32{fractions[n] < lowest} - i32{fractions.front() < lowest};
  return images;
}

/// Returns true if an atom had to be shifted.
bool make_whole(System& system, const std::vector<u32>& ids) {
  bool shifted = false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (system.boundary.open[axis]) continue;
    const std::vector<i32> images = whole_images(system, ids, axis);
    for (std::size_t n = 0; n < ids.size(); ++n)
      shifted |= std::exchange(system.atoms[ids[n]].position.image[axis], images[n]) != images[n];
  }
  return shifted;
}

}  // namespace

double CollectiveVariable::difference(double to, double from) const {
  return periodic() ? std::remainder(to - from, 2 * std::numbers::pi) : to - from;
}

void make_points_whole(System& system, const std::vector<CollectiveVariable>& variables) {
  for (const bool checking : {false, true}) {
    for (const CollectiveVariable& variable : variables) {
      for (const CollectiveVariable::Point& point : variable.points) {
        if (variable.kind != CollectiveVariable::Kind::coordination &&
            make_whole(system, point.ids) && checking)
          throw InputError(
              fmt::format("a group of the variable '{}' cannot be made whole across the box's "
                          "faces, since another variable needs its atoms elsewhere. Start from a "
                          "structure in which the groups are whole",
                          variable.name));
      }
    }
  }
}

Vec3 unwrapped_coordinates(const System& system, u32 id) {
  const FixedPosition& position = system.atoms[id].position;
  Vec3 coordinates = fractions_of(position);
  for (std::size_t axis = 0; axis < 3; ++axis)
    coordinates[axis] += position.image[axis] + system.boundary.offset[axis];
  return coordinates;
}

}  // namespace lockstep
