#include "neighbor/triples/triple_room.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/portable_math.hpp"

namespace lockstep {
namespace {

using kernel::host::TripleRoom;
using BrickCounts = std::array<u32, 3>;

constexpr u32 most_parts = 16;
constexpr double most_bricks_per_triple = 0.5;
// More than a brick's middle is rounded by, in 2^-32 of a box vector.
constexpr double middle_error = 0x1p16;
// Each block copies half of the ring, which fewer rows are not worth.
constexpr u32 fewest_ring_rows = 8;
// The kernels have some local memory of a fixed size.
constexpr u32 fixed_bytes = 2 << 10;

/// A uniform fluid of triples that stands for all replicas: it is as dense as the densest, in a box
/// that is as narrow as the narrowest.
struct Fluid {
  Fluid(const DeviceState& state, const std::vector<ListGeometry>& geometries,
        const Triples& triples)
      : count(triples.count), widths(state.boxes.front().widths()) {
    for (u32 replica = 0; replica < geometries.size(); ++replica) {
      const Box& box = state.boxes[replica];
      const Vec3 own = box.widths();
      widths = {std::min(widths.x, own.x), std::min(widths.y, own.y), std::min(widths.z, own.z)};
      density = std::max(density, count / box.volume());
      radius = std::max(radius, geometries[replica].radius);
    }
    reach = radius + 2.002 * triples.crowding.radius;
  }

  Vec3 edges_of(BrickCounts bricks) const {
    const double stretch = std::cbrt(count / density / (widths.x * widths.y * widths.z));
    return stretch * Vec3{widths.x / bricks[0], widths.y / bricks[1], widths.z / bricks[2]};
  }

  double spacing() const { return std::cbrt(1 / density); }

  /// The triples that have an atom within the list's radius of a triple's atoms.
  double neighbors() const {
    return density * 4 * std::numbers::pi / 3 * std::pow(radius + 0.3 * spacing(), 3);
  }

  double rows(BrickCounts bricks) const { return count / bricks[0] / bricks[1] / bricks[2]; }

  /// The triples that lie beside or above a brick, and within a distance of it.
  double around(BrickCounts bricks, double distance) const {
    const auto [x, y, z] = edges_of(bricks);
    const double area = std::numbers::pi * distance * distance;
    return density *
           (distance * (x * y + 2 * z * (x + y)) + area * (z + (x + y) / 2 + 2 * distance / 3));
  }

  double count;
  Vec3 widths;
  double density = 0;
  double radius = 0;  ///< Of the list.
  double reach;       ///< No leads that are further apart are listed.
};

/// The room for a count that scatters about this mean.
u32 most_of(double factor, double mean) {
  return static_cast<u32>(factor * (mean + 2 * std::sqrt(mean) + 4));
}

/// Of the ways to cut at most `most` bricks, returns the one whose bricks each take the least time.
BrickCounts best_bricks(const Fluid& fluid, BrickCounts least, double most) {
  const auto cost = [&](BrickCounts bricks) {
    return 5 * fluid.rows(bricks) + fluid.around(bricks, fluid.radius);
  };
  BrickCounts best = least;
  const double side = std::cbrt(fluid.widths.x * fluid.widths.y * fluid.widths.z / most);
  for (u32 x = least[0]; x <= least[0] + 2 * fluid.widths.x / side; ++x) {
    for (u32 y = least[1]; y <= least[1] + 2 * fluid.widths.y / side; ++y) {
      const BrickCounts bricks = {x, y, static_cast<u32>(most / x / y)};
      if (bricks[2] >= least[2] && cost(bricks) < cost(best)) best = bricks;
    }
  }
  return best;
}

/// The room that does not depend on the bricks.
TripleRoom basic_room(const DeviceState& state, const std::vector<ListGeometry>& geometries,
                      const Crowding& crowding) {
  TripleRoom room = {.radius = crowding.radius};
  for (u32 replica = 0; replica < geometries.size(); ++replica) {
    const ListGeometry& geometry = geometries[replica];
    const double margin = rounding_margin(state.boxes[replica]);
    room.tiles = std::max(room.tiles, geometry.tiles());
    room.tile_atoms = std::max(
        room.tile_atoms, static_cast<u32>(crowding.tile_atoms * (1.3 * geometry.tile_atoms + 16)));
    room.cutoff =
        std::max(room.cutoff, portable::to_float(geometry.radius - geometry.skin * (1 + margin)));
    room.limit_factor =
        std::max(room.limit_factor, portable::to_float(2 * (1 + margin) / (1 - margin)));
  }
  return room;
}

TripleRoom with_bricks(TripleRoom room, const DeviceState& state, const Fluid& fluid,
                       const Crowding& crowding, BrickCounts bricks, u32 parts) {
  const auto along = [&](std::size_t axis) {
    return kernel::CellAxis{
        bricks[axis], 1,
        static_cast<u32>(0x1p32 * (0.5 / bricks[axis] + fluid.reach / fluid.widths[axis]) +
                         middle_error)};
  };
  room.bricks = {along(0), along(1), along(2)};
  room.parts = parts;
  room.blocks = bricks[0] * bricks[1] * bricks[2] * parts;

  const double rows = fluid.rows(bricks), spacing = fluid.spacing();
  room.rows = most_of(1.15 * crowding.rows, rows);
  // The sums of a halo are cleared four words at a time.
  room.halo = round_up(
      most_of(crowding.halo, rows + fluid.around(bricks, fluid.radius - 0.1 * spacing) / parts),
      4u);
  room.candidates = most_of(crowding.candidates,
                            rows + fluid.around(bricks, fluid.radius + 0.7 * spacing) / parts);
  // The first part has all entries among the own triples.
  room.capacity =
      round_up(most_of(crowding.capacity, fluid.neighbors() * (0.33 + 0.27 / parts)), 8u);

  // A point's square is rounded a few times, and may be as large as that of a brick's far corner.
  for (const Box& box : state.boxes) {
    double corner = fluid.reach + fluid.radius;
    for (std::size_t axis = 0; axis < 3; ++axis)
      corner += norm(box.vectors()[axis]) / bricks[axis] / 2;
    room.slack = std::max(room.slack,
                          portable::to_float((0x1p-18 + rounding_margin(box)) * corner * corner));
  }
  return room;
}

bool fits(const TripleRoom& room, const DeviceState& state, const TripleGroups& groups) {
  const u64 words =
      u64{room.blocks} * state.replica_count() * std::max(room.rows * room.capacity, 3 * room.halo);
  return room.rows <= MOST_OWN_TRIPLES &&
         std::max({room.halo, room.candidates, room.capacity}) <= MOST_TRIPLE_PLACES &&
         room.halo * TRIPLE_BYTES <= groups.force_bytes &&
         build_bytes_for(room, groups.build_threads) <= groups.build_bytes &&
         4 * words <= state.device.info().largest_buffer;
}

/// `room` has all that does not depend on the blocks.
std::optional<TripleRoom> plan_ring(TripleRoom room, const DeviceState& state, const Fluid& fluid,
                                    const Triples& triples, const TripleGroups& groups) {
  // Single beads, as in Martini, are quicker in a list of tiles.
  if (2 * triples.count > state.system_atoms) return std::nullopt;
  room.ring = triples.count;
  room.sure_distance =
      state.tilted()
          ? portable::to_float(0.499 * std::min({fluid.widths.x, fluid.widths.y, fluid.widths.z}))
          : std::numeric_limits<float>::max();
  room.capacity = most_of(triples.crowding.capacity, fluid.neighbors() / 2);
  for (room.blocks = std::min(room.shares, room.ring);; room.blocks += room.shares) {
    room.rows = divide_up(room.ring, room.blocks);
    room.halo = round_up(room.rows + room.ring / 2, 4u);
    if (fits(room, state, groups)) return room;
    if (room.rows < 2 * fewest_ring_rows || room.blocks + room.shares > room.ring)
      return std::nullopt;
  }
}

}  // namespace

// One large group has the fewest sums to add to the forces. It leaves the mesh some registers and a
// quarter of the local memory.
TripleGroups::TripleGroups(const DeviceInfo& device, const Tuning& tuning) {
  const bool large = device.has_large_groups();
  const u32 bytes = std::min(device.local_memory, 256u << 10);
  const u32 largest = std::bit_floor(device.largest_group);
  build_threads = std::min(large ? 1024u : 256u, largest);
  force_threads = std::min(tuning.group_size > 0 ? std::max(tuning.group_size, 16u)
                           : large               ? 512u
                                                 : 256u,
                           largest);
  per_unit = std::clamp((large ? 512 : 768) / force_threads, 1u, 4u);
  build_bytes = bytes - std::min(bytes, fixed_bytes);
  spare_bytes = bytes / 4;
  force_bytes = large ? (build_bytes - spare_bytes) / per_unit : build_bytes;
}

u32 build_bytes_for(const TripleRoom& room, u32 threads) {
  if (room.ring > 0)
    return room.halo * RING_TRIPLE_BYTES +
           room.rows * (TRIPLE_ROW_BYTES + SWEEPS_PER_ROW(room.ring) * SWEEP_BYTES);
  return room.rows * TRIPLE_ROW_BYTES + room.candidates * CANDIDATE_BYTES + 4 * CANDIDATE_PADDING +
         std::max(8 * room.candidates, 8 * MASKS_AT_ONCE(threads) * threads);
}

std::optional<TripleRoom> plan_triple_room(const DeviceState& state,
                                           const std::vector<ListGeometry>& geometries,
                                           const Triples& triples, const TripleGroups& groups) {
  const Fluid fluid(state, geometries, triples);
  const double units = 1.0 * state.device.info().compute_units / state.replica_count();
  TripleRoom basic = basic_room(state, geometries, triples.crowding);
  basic.shares = std::max(1u, static_cast<u32>(units * groups.per_unit));
  BrickCounts least{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double widest = 0.998 - 2 * fluid.reach / fluid.widths[axis];
    if (widest * fluid.widths[axis] < fluid.radius / 4)
      return plan_ring(basic, state, fluid, triples, groups);
    least[axis] = static_cast<u32>(std::ceil(1 / widest));
  }
  for (u32 parts = 1; parts <= most_parts; ++parts) {
    for (double rounds = 1;; rounds = std::ceil(1.05 * rounds)) {
      const double most = std::max(1.0, rounds * units / parts);
      const BrickCounts bricks = best_bricks(fluid, least, most);
      const TripleRoom room = with_bricks(basic, state, fluid, triples.crowding, bricks, parts);
      if (fits(room, state, groups)) return room;
      // The halo of a small brick hardly shrinks with it, so it had better be cut into parts.
      const Vec3 edges = fluid.edges_of(bricks);
      if (most > most_bricks_per_triple * fluid.count ||
          triples.crowding.rows * edges.x * edges.y * edges.z < std::pow(0.85 * fluid.radius, 3))
        break;
    }
  }
  return std::nullopt;
}

}  // namespace lockstep
