#include "model/build/part.hpp"

namespace lockstep {
namespace {

/// Two coordinates along each box vector.
using Window = std::array<std::array<double, 2>, 3>;

Window window_of(const Part& part, const System& space) {
  const Vec3 corner = space.origin.corner;
  Window window = part.region.value_or(Region{}).fractions_in(space.box, corner);
  for (std::size_t axis = 0; axis < 3; ++axis)
    window[axis] = {window[axis][0] + corner[axis], window[axis][1] + corner[axis]};
  return window;
}

Mat3 turned(const Mat3& rotation, const Mat3& rows) {
  return {rotation * rows[0], rotation * rows[1], rotation * rows[2]};
}

/// Visits the corner of each cell of a lattice that may reach into the window.
void each_cell(const Mat3& cell, Vec3 origin, const System& space, Window window,
               const std::function<void(Vec3)>& visit) {
  const Mat3 to_box = reciprocal_of(space.box.vectors());
  const Mat3 to_cell = reciprocal_of(cell);
  // The window grows by a cell, so that it holds the corners of all those cells.
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const Vec3& vector : cell) {
      const double step = dot(to_box[axis], vector);
      window[axis] = {window[axis][0] - std::max(step, 0.0) - 1e-6 * norm(to_box[axis]),
                      window[axis][1] - std::min(step, 0.0) + 1e-6 * norm(to_box[axis])};
    }
  }
  const auto range_along = [&](std::size_t vector) {
    std::array<double, 2> range = {-dot(to_cell[vector], origin), -dot(to_cell[vector], origin)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double slope = dot(to_cell[vector], space.box.vectors()[axis]);
      range[0] += slope * window[axis][slope < 0 ? 1 : 0];
      range[1] += slope * window[axis][slope < 0 ? 0 : 1];
    }
    return range;
  };
  const auto each_whole = [](std::array<double, 2> range, const auto& action) {
    if (!(range[0] <= range[1])) return;
    for (auto n = static_cast<i64>(std::ceil(range[0])); static_cast<double>(n) <= range[1]; ++n)
      action(static_cast<double>(n));
  };
  const std::array<double, 2> rows = range_along(0);
  each_whole(space.boundary.flat ? std::array{0.0, 0.0} : range_along(2), [&](double c) {
    each_whole(range_along(1), [&](double b) {
      const Vec3 start = origin + b * cell[1] + c * cell[2];
      std::array<double, 2> row = rows;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double slope = dot(to_box[axis], cell[0]);
        if (slope == 0) continue;
        const double at = dot(to_box[axis], start);
        row = {std::max(row[0], (window[axis][slope < 0 ? 1 : 0] - at) / slope),
               std::min(row[1], (window[axis][slope < 0 ? 0 : 1] - at) / slope)};
      }
      each_whole(row, [&](double a) { visit(start + a * cell[0]); });
    });
  });
}

}  // namespace

double Part::most_atoms(const System& space) const {
  auto count = static_cast<double>(atoms.size());
  if (!cell) return count;
  const Window window = window_of(*this, space);
  const Mat3 to_box = reciprocal_of(space.box.vectors());
  const double size = norm((*cell)[0]) + norm((*cell)[1]) + norm((*cell)[2]);
  count *= space.box.volume() / std::abs(determinant(*cell));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    count *= space.boundary.flat && axis == 2
                 ? std::abs(dot(to_box[2], (*cell)[2]))
                 : window[axis][1] - window[axis][0] + size / 3 * norm(to_box[axis]);
  }
  return count;
}

double Part::shortest_distance(const System& space) const {
  if (!cell && atoms.size() < 2) return HUGE_VAL;
  std::vector<Vec3> places(atoms.size());
  std::ranges::transform(atoms, places.begin(), &PartAtom::place);
  const std::array periodic = {cell.has_value(), cell.has_value(), cell && !space.boundary.flat};
  double least = HUGE_VAL;
  double radius = cell ? std::min(1.0, Box(*cell).smallest_width()) : 1;
  while (least == HUGE_VAL) {
    const PointGrid grid(places, cell.value_or(no_rotation), periodic, radius);
    for (u32 atom = 0; atom < places.size(); ++atom) {
      grid.find(places[atom], [&](u32 other, Vec3 apart) {
        if (other != atom || norm(apart) > 1e-4) least = std::min(least, norm(apart));
        return false;
      });
    }
    radius *= 2;
  }
  return least;
}

bool Part::repeats_after(Vec3 shift, double tolerance) const {
  constexpr std::size_t most_tried = 16;
  const Mat3& vectors = cell.value();
  const Mat3 to_cell = reciprocal_of(vectors);
  const Vec3 unturned = shift * rotation;
  return std::ranges::all_of(
      std::span(atoms).first(std::min(atoms.size(), most_tried)), [&](const PartAtom& from) {
        return std::ranges::any_of(atoms, [&](const PartAtom& to) {
          Vec3 apart = to_cell * (from.place + unturned - to.place);
          for (std::size_t axis = 0; axis < 3; ++axis) apart[axis] -= std::round(apart[axis]);
          return from.species == to.species && norm(apart * vectors) < tolerance;
        });
      });
}

void Part::lay_out(const System& space,
                   const std::function<void(const PartAtom&, u32)>& visit) const {
  const Region whole = region.value_or(Region{});
  const auto put = [&](const PartAtom& atom, const Mat3& turn, Vec3 place, u32 grain) {
    if (whole.contains(place)) visit({place, turn * atom.velocity, atom.mass, atom.species}, grain);
  };
  if (!cell) {
    for (const PartAtom& atom : atoms) put(atom, rotation, origin + rotation * atom.place, 0);
    return;
  }

  const Mat3 to_box = reciprocal_of(space.box.vectors());
  // A plane of atoms on a lower face is in the box, and one on an upper face is not.
  const Vec3 low =
      space.origin.corner - 1e-7 * Vec3{norm(to_box[0]), norm(to_box[1]), norm(to_box[2])};
  const auto fill = [&](const Grain& grain, const Window& window, const std::vector<Vec3>& rivals) {
    each_cell(turned(grain.rotation, *cell), grain.centre, space, window, [&](Vec3 corner) {
      for (const PartAtom& atom : atoms) {
        const Vec3 place = corner + grain.rotation * atom.place;
        const Vec3 at = to_box * place - low;
        if (std::min({at.x, at.y, at.z}) >= 0 && std::max({at.x, at.y, at.z}) < 1 &&
            is_in_grain(place - grain.centre, rivals))
          put(atom, grain.rotation, place, grain.number);
      }
    });
  };
  const Window window = window_of(*this, space);
  if (!grains) return fill({0, origin, rotation}, window, {});
  const Tessellation tessellation(*grains, space);
  for (const Grain& grain : tessellation.grains()) {
    Window near = window;
    bool empty = false;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (grains->axis == axis) continue;
      const double at = dot(to_box[axis], grain.centre);
      const double reach = tessellation.reach() * norm(to_box[axis]);
      near[axis] = {std::max(near[axis][0], at - reach), std::min(near[axis][1], at + reach)};
      empty = empty || near[axis][0] > near[axis][1];
    }
    if (!empty) fill(grain, near, tessellation.rivals_of(grain));
  }
}

}  // namespace lockstep
