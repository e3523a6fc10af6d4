#include "model/build/grains.hpp"

#include "model/build/composition.hpp"
#include "model/build/rotation.hpp"

namespace lockstep {
namespace {

/// A point that is uniform in a ball of four dimensions points to a quaternion that is uniform over
/// all rotations. One in a disc does the same for the rotations about an axis.
Mat3 random_rotation(const GrainPlan& plan, u32 number) {
  for (u64 attempt = 1;; ++attempt) {
    const std::array<u32, 4> bits = set_up_bits(plan.seed, Draw::grain, number, attempt);
    const auto drawn = [&](std::size_t n) { return bits[n] * 0x1p-31 - 1; };
    Vec3 vector;
    for (std::size_t axis = 0; axis < 3; ++axis)
      vector[axis] = plan.axis.value_or(axis) == axis ? drawn(axis) : 0;
    const double length = std::sqrt(drawn(3) * drawn(3) + dot(vector, vector));
    if (length < 1 && length > 0.01) return quaternion_rotation(drawn(3) / length, vector / length);
  }
}

}  // namespace

Tessellation::Tessellation(const GrainPlan& plan, const System& space) : axis_(plan.axis) {
  const Mat3& vectors = space.box.vectors();
  const auto laps = [&](std::size_t axis) {
    return space.boundary.open[axis] || axis_ == axis ? 0 : 1;
  };
  for (u32 number = 0; number < plan.count; ++number) {
    const std::array<u32, 4> bits = set_up_bits(plan.seed, Draw::grain, number);
    const Vec3 at =
        space.origin.corner + 0x1p-32 * Vec3{1.0 * bits[0], 1.0 * bits[1], 1.0 * bits[2]};
    const Mat3 rotation = random_rotation(plan, number);
    for (int c = -laps(2); c <= laps(2); ++c) {
      for (int b = -laps(1); b <= laps(1); ++b) {
        for (int a = -laps(0); a <= laps(0); ++a)
          grains_.push_back(
              {number, projected((at + Vec3{1.0 * a, 1.0 * b, 1.0 * c}) * vectors), rotation});
      }
    }
  }
  find_reach(space, plan.count);
  const Mat3 reciprocal = reciprocal_of(vectors);
  std::erase_if(grains_, [&](const Grain& grain) {
    const Vec3 at = reciprocal * grain.centre - space.origin.corner;
    return std::ranges::any_of(std::array<std::size_t, 3>{0, 1, 2}, [&](std::size_t axis) {
      return axis_ != axis && std::abs(at[axis] - 0.5) > 0.5 + reach_ * norm(reciprocal[axis]);
    });
  });
  centres_ = grid_of_centres(2 * reach_);
}

Vec3 Tessellation::projected(Vec3 point) const {
  if (axis_) point[*axis_] = 0;
  return point;
}

PointGrid Tessellation::grid_of_centres(double radius) const {
  std::vector<Vec3> centres(grains_.size());
  std::ranges::transform(grains_, centres.begin(), &Grain::centre);
  return {centres, no_rotation, {}, radius};
}

// The box is cut into small cells, and the radius grows until the middle of each has a centre
// within it. No other point is further than that plus the size of its cell.
void Tessellation::find_reach(const System& space, u32 count) {
  const Mat3& vectors = space.box.vectors();
  const double spacing = axis_ ? std::sqrt(space.box.volume() / norm(vectors[*axis_]) / count)
                               : portable::cube_root(space.box.volume() / count);
  std::array<u32, 3> cells = {1, 1, 1};
  double size = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (axis_ == axis) continue;
    cells[axis] = static_cast<u32>(std::clamp(5 * norm(vectors[axis]) / spacing, 1.0, 500.0));
    size += norm(vectors[axis]) / cells[axis] / 2;
  }
  double radius = spacing / 2;
  PointGrid grid = grid_of_centres(radius);
  for (u32 cell = 0; cell < cells[0] * cells[1] * cells[2]; ++cell) {
    const std::array index = {cell % cells[0], cell / cells[0] % cells[1],
                              cell / cells[0] / cells[1]};
    Vec3 at = space.origin.corner;
    for (std::size_t axis = 0; axis < 3; ++axis) at[axis] += (index[axis] + 0.5) / cells[axis];
    while (!grid.find(projected(at * vectors), [](u32 /*index*/, Vec3 /*apart*/) { return true; }))
      grid = grid_of_centres(radius *= 1.1);
  }
  reach_ = radius + size;
}

std::vector<Vec3> Tessellation::rivals_of(const Grain& grain) const {
  std::vector<Vec3> rivals;
  centres_.value().find(grain.centre, [&](u32 index, Vec3 /*apart*/) {
    if (&grains_[index] != &grain) rivals.push_back(grains_[index].centre - grain.centre);
    return false;
  });
  std::ranges::sort(rivals, {}, [](Vec3 rival) { return dot(rival, rival); });
  return rivals;
}

}  // namespace lockstep
