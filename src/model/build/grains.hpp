// The grains of a polycrystal: the Voronoi cells of random points, each with a random orientation.
// The seed decides, with the same result on every machine.
#pragma once

#include <algorithm>
#include <optional>

#include "model/selection/point_grid.hpp"
#include "model/system.hpp"

namespace lockstep {

struct GrainPlan {
  u32 count = 1;
  u64 seed = 0;
  /// If there is one, the grains are columns along this axis, and are turned only about it.
  std::optional<std::size_t> axis;
};

/// A grain, or one of its periodic images.
struct Grain {
  u32 number = 0;
  Vec3 centre;
  Mat3 rotation;
};

class Tessellation {
 public:
  /// `space` gives the box and its boundary.
  Tessellation(const GrainPlan& plan, const System& space);

  /// Returns the grains and those of their images that may reach into the box.
  const std::vector<Grain>& grains() const { return grains_; }
  /// No point of the box is further than this from the centre of its grain, across the columns.
  double reach() const { return reach_; }
  /// Returns the vectors from a grain's centre to those that may bound it, the shortest first.
  std::vector<Vec3> rivals_of(const Grain& grain) const;

 private:
  Vec3 projected(Vec3 point) const;
  PointGrid grid_of_centres(double radius) const;
  void find_reach(const System& space, u32 count);

  std::optional<std::size_t> axis_;
  std::vector<Grain> grains_;
  double reach_ = 0;
  std::optional<PointGrid> centres_;
};

/// True if a point, measured from a grain's centre, is nearer to that than to its rivals.
inline bool is_in_grain(Vec3 point, const std::vector<Vec3>& rivals) {
  return std::ranges::all_of(
      rivals, [&](Vec3 rival) { return 2 * dot(point, rival) <= dot(rival, rival); });
}

}  // namespace lockstep
