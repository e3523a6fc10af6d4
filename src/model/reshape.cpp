#include "model/reshape.hpp"

#include <algorithm>

#include "model/potential.hpp"

namespace lockstep {
namespace {

template <class Change>
void for_each_position(System& system, Change change) {
  for (Atom& atom : system.atoms) change(atom.position);
  std::vector<FixedPosition> references = restraint_positions(system.extended);
  for (FixedPosition& reference : references) change(reference);
  set_restraint_positions(system.extended, references);
}

/// The boxes that strains refer to change along, so that no strain does.
template <class Change>
void change_vectors(System& system, Change change) {
  for (const StateKey<UpperTriangular>& key :
       {state_keys::stage_box, state_keys::unstrained_box, state_keys::first_box}) {
    if (const std::optional<UpperTriangular> box = system.extended.first(key))
      system.extended.set(key, {upper_of(change(vectors_of(*box)))});
  }
  system.box = system.box.reshaped(change(system.box.aligned()));
}

}  // namespace

void round_edges(System& system) {
  UpperTriangular edges = upper_of(system.box.aligned());
  for (double& edge : edges) edge = std::round(edge / edge_quantum) * edge_quantum;
  system.box = system.box.reshaped(vectors_of(edges));
}

void fit_open_axis(System& system, std::size_t axis, const std::vector<Wall>& walls, double cutoff,
                   double slack) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  const auto include = [&](double coordinate) {
    low = std::min(low, coordinate);
    high = std::max(high, coordinate);
  };
  for_each_position(system,
                    [&](const FixedPosition& at) { include(system.coordinates_of(at)[axis]); });
  for (const Wall& wall : walls) {
    if (wall.axis == axis) include(wall.place / system.box.aligned()[axis][axis]);
  }

  // Atoms that feel no force need room too.
  const double width = system.box.widths()[axis];
  const bool unbounded = cutoff == no_cutoff;
  const double reach = unbounded ? (high - low + 10 / width) / 2 : std::max(cutoff, 0.5) / width;
  // A molecule in vacuum drifts, and each refit costs all replicas of a sweep a batch.
  const double drift_room = unbounded && slack > 0 ? 200 / width : 0;
  const double padding = 2 * reach + slack * (high - low) + drift_room;
  const double corner = low - padding;
  const double scale = high - low + 2 * padding;
  change_vectors(system, [&](Mat3 vectors) {
    vectors[axis] = scale * vectors[axis];
    return vectors;
  });
  for_each_position(system, [&](FixedPosition& at) {
    at.fraction[axis] =
        static_cast<u64>((system.coordinates_of(at)[axis] - corner) / scale * 0x1p64);
    at.image[axis] = 0;
  });

  Boundary& boundary = system.boundary;
  const bool flat = boundary.flat && axis == 2;
  boundary.offset[axis] = corner / scale;
  // A single layer has no thickness, and its volume must not be zero.
  boundary.filled[axis] = flat ? 1 / system.box.widths().z : std::max(high - low, reach) / scale;
  // With no cutoff, all atoms must stay within less than half the box of each other.
  boundary.margin[axis] =
      flat ? 0 : static_cast<u32>((unbounded ? 0.27 : reach / scale) * 0x1p32) + 1;
}

void refit_open_axis(System& system, std::size_t axis, const std::vector<Wall>& walls,
                     double cutoff, double slack) {
  const double extent = counted_extent(system, axis);
  fit_open_axis(system, axis, walls, cutoff, slack);
  set_counted_extent(system, axis, extent);
}

void flip_tilts(System& system) {
  // yz is first, since it changes xz.
  for (const std::size_t tilt : {5, 4, 3}) {
    const std::size_t along = upper_row[tilt];
    const std::size_t leaning = upper_column[tilt];
    const UpperTriangular edges = upper_of(system.box.aligned());
    if (system.boundary.open[along] || system.boundary.open[leaning] ||
        std::abs(edges[tilt]) <= edges[along] / 2)
      continue;
    const double laps = std::round(edges[tilt] / edges[along]);
    change_vectors(system, [&](Mat3 vectors) {
      vectors[leaning] = vectors[leaning] - laps * vectors[along];
      return vectors;
    });
    for_each_position(system, [&](FixedPosition& at) {
      const auto whole = [&](std::size_t axis) {
        return at.image[axis] * (i128{1} << 64) + at.fraction[axis];
      };
      const i128 sum = whole(along) + static_cast<i64>(laps) * whole(leaning);
      at.fraction[along] = static_cast<u64>(sum);
      at.image[along] = static_cast<i32>(sum >> 64);
    });
  }
}

FixedPosition image_nearest_to(const FixedPosition& target, const std::array<u64, 3>& fraction) {
  FixedPosition nearest{fraction};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const i128 way = static_cast<i64>(fraction[axis] - target.fraction[axis]);
    nearest.image[axis] =
        static_cast<i32>(target.image[axis] + ((target.fraction[axis] + way) >> 64));
  }
  return nearest;
}

}  // namespace lockstep
