#include "neighbor/clusters/cluster_list.hpp"

#include <cmath>
#include <numeric>

#include "core/portable_math.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

// A smaller part is less work than the blocks that it must read ahead.
constexpr u32 fewest_part_blocks = 4;
// An atom that is read ahead should stand against so many neighbours of the part's own atoms.
constexpr double pairs_per_read = 800;
// For the changes from one build to the next.
constexpr double headroom = 1.08;

constexpr kernel::Subdomain everywhere = {{0, ~0u}, {0, ~0u}, {0, ~0u}};

/// Returns the part of a region that is further than the list radius from its faces. If there is
/// none, it returns a point outside the region.
kernel::Subdomain core_of(kernel::Subdomain region, const DeviceState& state) {
  const double radius = 1.001 * std::sqrt(double{state.records.front().list_radius2});
  const Vec3 widths = state.boxes.front().widths();
  const auto along = [radius](kernel::SubdomainAxis axis, double width) -> kernel::SubdomainAxis {
    if (axis.extent == ~0u) return axis;
    const double reach = std::ceil(0x1p32 * radius / width);
    if (2 * reach > axis.extent) return {axis.first - 1, 0};
    return {axis.first + static_cast<u32>(reach), axis.extent - 2 * static_cast<u32>(reach)};
  };
  return {along(region.x, widths.x), along(region.y, widths.y), along(region.z, widths.z)};
}

kernel::ClusterShape shape_for(const DeviceState& state,
                               const std::vector<ListGeometry>& geometries, double cutoff) {
  const u32 threads = state.device.info().compute_units;
  const u32 blocks = kernel::blocks_of(state.atoms);
  // Every thread gets the same number of parts, unless it has so many that one more is little. With
  // several, it can leave some to a faster one. But a part reads ahead by the list radius.
  const u32 replicas = state.replica_count();
  const ListGeometry& first = geometries.front();
  const double ahead = 0x1p-32 * first.grid.z.reach;
  const auto each = static_cast<u32>(std::clamp(
      first.longest_row / (pairs_per_read * ahead * threads), 1.0, threads > 1 ? 4.0 : 1.0));
  const u32 parts = replicas >= 8 * threads ? 1 : each * threads / std::gcd(threads, replicas);
  const double skin = std::ranges::max(geometries, {}, &ListGeometry::skin).skin;
  double margin = 0;
  for (const Box& box : state.boxes) margin = std::max(margin, rounding_margin(box));
  // The margin covers the rounding of three lengths: the distance at the build, that at a later
  // step, and the travel between them.
  return {
      .parts = std::clamp(blocks / fewest_part_blocks, 1u, parts),
      .blocks = blocks,
      .gap_origin = portable::to_float(cutoff + 3 * margin * (cutoff + skin)),
      .gaps_per_length = portable::to_float(kernel::widest_gap / std::max(skin, margin * cutoff))};
}

}  // namespace

ClusterList::ClusterList(DeviceState& state, const std::vector<ListGeometry>& geometries,
                         double cutoff)
    : state_(state),
      sort_(state, std::ranges::max(geometries, {}, &ListGeometry::cells).cells(), state.tilted()),
      build_(state.device, common_program(), "build_clusters", 1),
      shape_(shape_for(state, geometries, cutoff)),
      parts_(state.device, u64{shape_.parts} * state.replica_count()),
      rows_(state.device, u64{shape_.blocks} * block_clusters() * state.replica_count()),
      sums_(state.device, u64{shape_.blocks} * state.replica_count()) {
  // Guesses for a uniform fluid. Clusters meet from about an atom's spacing further than atoms do,
  // and a row reaches across its own plane of cells and those within the radius.
  double row_length = 0;
  double reach = 0;
  for (u32 replica = 0; replica < state.replica_count(); ++replica) {
    const ListGeometry& geometry = geometries[replica];
    const double density = state.system_atoms / state.boxes[replica].volume();
    const double radius = geometry.radius + (cluster_atoms() > 1 ? 1.1 / std::cbrt(density) : 0);
    row_length = std::max(row_length, longest_row_at(density, radius) / 2 / cluster_atoms());
    const kernel::CellAxis z = geometry.grid.z;
    // A rank's atoms fill only a part of the cells.
    const double held =
        1.0 / state.domain.parts()[2] + geometry.radius / state.boxes[replica].widths().z;
    reach = std::max(reach, (std::ceil(0x1p-32 * z.reach * z.cells) + 1) / z.cells /
                                std::min(1.0, held * z.fold));
  }
  reserve(row_length, reach * shape_.blocks);
}

std::optional<Tuning> ClusterList::grow(const kernel::Flags& flags) {
  reserve(flags.longest_list, flags.largest_halo);
  return std::nullopt;
}

void ClusterList::reserve(double row_length, double window_blocks) {
  const u64 part_rows = u64{divide_up(shape_.blocks, shape_.parts)} * block_clusters();
  // Each entry may have a mask.
  const double longest_row = (state_.topology.excludes || state_.domain.split() ? 2 : 1) *
                             (shape_.blocks * block_clusters() / 2.0 + 1);
  const u64 part_entries =
      kernel::block_atoms +
      part_rows * static_cast<u64>(std::min(headroom * row_length, longest_row) + 1);
  if (part_entries > shape_.part_entries) {
    entries_.reallocate(part_entries * parts_.size());
    shape_.part_entries = part_entries;
  }

  const u32 window = static_cast<u32>(std::min(headroom * window_blocks, shape_.blocks / 2.0)) + 3;
  if (window <= shape_.window_blocks) return;
  if (u64{window} * block_clusters() > ~0u >> kernel::gap_bits)
    throw ResourceError("the box has too many atoms in its cross-section for the CPU's list");
  const DeviceInfo& device = state_.device.info();
  windows_.reallocate(u64{device.compute_units} * window *
                      kernel::window_words_for(device.vector_lanes));
  spills_.reallocate(u64{window} * parts_.size());
  shape_.window_blocks = window;
}

void ClusterList::rebuild(u32 elapsed) {
  sort_.sort();
  if (state_.domain.split()) {
    const std::optional<Domain::PairDuty> duty = state_.domain.pair_duty();
    shape_.once = duty.has_value();
    shape_.halved = duty && duty->halved;
    shape_.region = duty ? duty->region : everywhere;
    shape_.core = duty && (!duty->halved || state_.topology.source) ? core_of(duty->region, state_)
                                                                    : everywhere;
    assign_(duties_.size(), 1, state_.replicas, state_.now.positions, state_.references, shape_,
            duties_);
  }
  build_(shape_.parts, state_.replica_count(), state_.replicas, state_.now.positions,
         state_.references, sort_.cell_starts(), parts_, rows_, entries_, duties_, shape_,
         state_.now.fine_positions, state_.topology.exclusions, state_.topology.slots_by_id,
         state_.topology.excludes, elapsed);
}

void ClusterList::send_sums_back() const {
  if (shape_.once == 0) return;
  collect_(shape_.parts, 1, state_.replicas, parts_, shape_, sums_, spills_);
  const auto with = [this](const Kernel<kernel::host::GhostSumsSignature>& kernel) {
    return [this, &kernel](u32 count, const Buffer<u32>& slots, const Buffer<u32>& words) {
      kernel(1, 1, count, slots, sums_, words);
    };
  };
  state_.domain.send_back(kernel::ghost_sum_words, with(pack_), with(add_));
}

std::vector<ClusterList::ClusterPair> ClusterList::cluster_pairs(u32 replica) const {
  const auto rows = rows_.download();
  const auto entries = entries_.download();
  const u32 atoms = state_.records[replica].atoms;
  const u32 cycle = kernel::blocks_of(atoms) * block_clusters();
  const u32 places = shape_.window_blocks * block_clusters();
  std::vector<ClusterPair> pairs;
  for (u32 part = 0; part < shape_.parts; ++part) {
    const kernel::BlockRange range = kernel::part_range(atoms, shape_.parts, part);
    const u32 first = range.begin * block_clusters();
    u64 next = (u64{replica} * shape_.parts + part) * shape_.part_entries;
    for (u32 own = first; own < range.end * block_clusters(); ++own) {
      const kernel::ClusterRow row = rows[u64{replica} * shape_.blocks * block_clusters() + own];
      pairs.push_back({own * cluster_atoms(), own * cluster_atoms(), true});
      for (u32 n = 0; n < row.length; ++n) {
        const u32 place = entries[next++] >> kernel::gap_bits;
        const u32 other = (own + (place + places - (own - first) % places) % places) % cycle;
        pairs.push_back({own * cluster_atoms(), other * cluster_atoms(), n < row.awake});
      }
      next += row.masks;
    }
  }
  return pairs;
}

std::vector<std::pair<u32, u32>> ClusterList::listed_pairs(u32 replica) const {
  const kernel::Replica& record = state_.records[replica];
  const auto atoms = state_.now.fine_positions.download();
  const auto references = state_.references.download();
  const auto then = [&](u32 atom) {
    return std::bit_cast<kernel::Position>(references[record.first_slot + atom]);
  };
  const auto add = [&](auto& pairs, u32 i, u32 j) {
    if (!kernel::host::marks_a_ghost(references[record.first_slot + i]))
      pairs.emplace_back(atoms[record.first_slot + i].id, atoms[record.first_slot + j].id);
  };
  std::vector<std::pair<u32, u32>> pairs;
  for (const auto& [own, other, awake] : cluster_pairs(replica)) {
    for (u32 i = own; i < std::min(record.atoms, own + cluster_atoms()); ++i) {
      for (u32 j = own == other ? i + 1 : other;
           j < std::min(record.atoms, other + cluster_atoms()); ++j) {
        const kernel::host::Vector d =
            kernel::host::separation(record.list_box, state_.skewed ? SKEWED : 1, then(i), then(j));
        if (!(kernel::host::norm2(d) < record.list_radius2)) continue;
        add(pairs, i, j);
        add(pairs, j, i);
      }
    }
  }
  return pairs;
}

}  // namespace lockstep
