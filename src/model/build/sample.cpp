#include "model/build/sample.hpp"

#include "lockstep/errors.hpp"
#include "model/build/unit_cell.hpp"

namespace lockstep {
namespace {

constexpr double usual_gap = 0.7;

/// All atoms of the parts, before overlaps are removed.
struct Layout {
  std::vector<Atom> atoms;
  std::vector<Vec3> places;
  std::vector<std::array<u32, 2>> grain_of;  ///< Each entry has the part, and the grain within it.
};

/// Wraps a point into the box along its periodic axes, and returns it in box vectors.
Vec3 wrapped_coordinates(const System& space, const Mat3& to_box, Vec3 place) {
  Vec3 at = to_box * place;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (space.boundary.open[axis]) continue;
    // Rounding must not carry an atom from the lower face to the upper one.
    const double corner = space.origin.corner[axis];
    const double laps = std::floor(at[axis] - corner + 1e-7 * norm(to_box[axis]));
    at[axis] = std::max(at[axis] - laps, corner);
  }
  return at;
}

Layout lay_out_parts(const System& space, const std::vector<Part>& parts) {
  const Mat3 to_box = reciprocal_of(space.box.vectors());
  Layout layout;
  for (u32 index = 0; index < parts.size(); ++index) {
    parts[index].lay_out(space, [&](const PartAtom& own, u32 grain) {
      const Vec3 at = wrapped_coordinates(space, to_box, own.place);
      const Vec3 place = at * space.box.vectors();
      if (std::ranges::any_of(std::span(parts).subspan(index + 1), [&](const Part& later) {
            return later.region && later.region->contains(place);
          }))
        return;
      Atom& atom = layout.atoms.emplace_back(Atom{position_at(at), {}, own.mass, own.species});
      space.set_velocity(atom, own.velocity);
      layout.places.push_back(place);
      layout.grain_of.push_back({index, grain});
    });
  }
  return layout;
}

std::vector<Seam> find_seams(const System& space, const std::vector<Part>& parts,
                             const std::vector<double>& shortest, const Layout& layout) {
  const Mat3 to_box = reciprocal_of(space.box.vectors());
  std::vector<Seam> seams;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (space.boundary.open[axis]) continue;
    std::vector<std::array<double, 2>> spans(parts.size(), {HUGE_VAL, -HUGE_VAL});
    for (std::size_t id = 0; id < layout.places.size(); ++id) {
      auto& [low, high] = spans[layout.grain_of[id][0]];
      low = std::min(low, dot(to_box[axis], layout.places[id]));
      high = std::max(high, dot(to_box[axis], layout.places[id]));
    }
    for (u32 index = 0; index < parts.size(); ++index) {
      const Part& part = parts[index];
      const double apart = (1 - (spans[index][1] - spans[index][0])) / norm(to_box[axis]);
      if (part.cell && (!part.grains || part.grains->axis == axis) &&
          apart < 1.5 * shortest[index] &&
          !part.repeats_after(space.box.vectors()[axis], 0.01 * shortest[index]))
        seams.push_back({index, axis});
    }
  }
  return seams;
}

}  // namespace

Sample build_sample(const System& space, const std::vector<Part>& parts,
                    std::optional<double> gap) {
  std::vector<double> shortest(parts.size());
  std::ranges::transform(parts, shortest.begin(),
                         [&](const Part& part) { return part.shortest_distance(space); });
  const double least = std::ranges::min(shortest);
  const double radius = gap.value_or(least < HUGE_VAL ? usual_gap * least : 0);
  const auto [x, y, z] = space.boundary.open;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!space.boundary.open[axis] && radius > space.box.widths()[axis])
      throw InputError("the box is narrower than the gap between atoms");
  }
  const Layout layout = lay_out_parts(space, parts);

  std::vector<bool> kept(layout.atoms.size());
  const PointGrid grid(layout.places, space.box.vectors(), {!x, !y, !z}, radius);
  for (std::size_t id = kept.size(); id-- > 0;) {
    const double own = 0.999 * shortest[layout.grain_of[id][0]];
    kept[id] = !grid.find(layout.places[id], [&](u32 other, Vec3 apart) {
      return kept[other] && (layout.grain_of[other] != layout.grain_of[id] || norm(apart) < own);
    });
  }
  Sample sample{.seams = find_seams(space, parts, shortest, layout)};
  for (std::size_t id = 0; id < kept.size(); ++id) {
    if (!kept[id]) continue;
    sample.atoms.push_back(layout.atoms[id]);
    sample.part_of.push_back(layout.grain_of[id][0]);
  }
  return sample;
}

}  // namespace lockstep
