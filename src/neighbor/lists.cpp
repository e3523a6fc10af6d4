#include "neighbor/lists.hpp"

#include <algorithm>
#include <cmath>

#include "core/nearest_image.hpp"
#include "core/portable_math.hpp"
#include "lockstep/errors.hpp"
#include "neighbor/clusters/cluster_geometry.hpp"
#include "neighbor/clusters/cluster_list.hpp"
#include "neighbor/rows/atom_list.hpp"
#include "neighbor/tiles/tile_geometry.hpp"
#include "neighbor/tiles/tile_list.hpp"
#include "neighbor/triples/triple_list.hpp"
#include "state/replica_record.hpp"

namespace lockstep {
namespace {

/// Empty if some replica can have no such tiles.
std::vector<ListGeometry> plan_replicas(const DeviceState& state, ListNeed need, double cutoff,
                                        const Tuning& tuning) {
  if (state.device.info().backend == Backend::cpu && need == ListNeed::pairs)
    return plan_clusters(state, cutoff, tuning.skin);
  std::vector<ListGeometry> geometries;
  for (const Box& box : state.boxes) {
    const std::array<u32, 3> folds = state.domain.room_in(box, cutoff + tuning.skin);
    std::optional<ListGeometry> geometry = plan_list(box, state.system_atoms, cutoff, tuning.skin,
                                                     tuning.cells_per_radius, folds, state.skewed);
    if (tuning.tile_atoms > 0)
      geometry =
          plan_tiles(*geometry, box, divide_up(state.system_atoms, folds[0] * folds[1] * folds[2]),
                     tuning.tile_atoms, tuning.cells_per_radius);
    if (!geometry) return {};
    geometries.push_back(*geometry);
  }
  return geometries;
}

/// The tuning gets the skin that fits.
void enter_geometries(DeviceState& state, const std::vector<ListGeometry>& geometries,
                      Tuning& tuning) {
  tuning.skin = std::ranges::min(geometries, {}, &ListGeometry::skin).skin;
  for (u32 replica = 0; replica < state.replica_count(); ++replica) {
    const ListGeometry& geometry = geometries[replica];
    kernel::Replica& record = state.records[replica];
    record.list_box = box_matrix_of(state.boxes[replica].aligned(), 0x1p-32);
    record.grid = geometry.grid;
    record.tiling = geometry.tiling;
    record.list_radius2 = portable::to_float(geometry.radius * geometry.radius);
    record.least_displacement_limit = portable::to_float(geometry.least_displacement_limit);
    record.light_mass = tuning.tile_atoms > 0 ? state.topology.light_mass : 0;
    record.most_displacement_limit = portable::to_float(geometry.most_displacement_limit);
  }
}

/// The result has no search if no such list suits the run.
Lists list_triples(DeviceState& state, double cutoff, Tuning tuning, Triples& triples) {
  // The mesh's tiles should have so many atoms where the atoms are, and not on average.
  Tuning dense = tuning;
  dense.tile_atoms = static_cast<u32>(
      std::ceil(tuning.tile_atoms / std::max(1.0, 0.9 * triples.crowding.tile_atoms)));
  const std::vector<ListGeometry> geometries = plan_replicas(state, ListNeed::pairs, cutoff, dense);
  if (geometries.empty()) return {};
  enter_geometries(state, geometries, tuning);
  std::unique_ptr<TripleList> list = TripleList::make(state, geometries, tuning, triples);
  const TripleList* own = list.get();
  return {std::move(list), {}, own, cutoff, tuning};
}

/// True if the cutoff needs the search for the nearest image, or if the list would have next to no
/// skin without it. Ranks have no ghosts for such images.
bool is_skewed(const DeviceState& state, double cutoff) {
  const auto needs_it = [&](const Box& box) {
    return box.tilted() && cutoff * (1 - 1e-9) > box.smallest_width() / 2;
  };
  const auto gains = [&](const Box& box) {
    return 1.02 * cutoff > box.smallest_width() / 2 && 1.02 * cutoff < longest_cutoff_in(box);
  };
  if (!state.searches_images || cutoff == no_cutoff) return false;
  if (!state.domain.split())
    return std::ranges::any_of(state.boxes, needs_it) || std::ranges::any_of(state.boxes, gains);
  if (needs_it(state.metadata.front().box) &&
      cutoff <= longest_cutoff_in(state.metadata.front().box))
    throw InputError(
        "on several ranks, the cutoff can be at most half of the box's smallest width. Run so "
        "small a system on one rank");
  return false;
}

}  // namespace

Lists make_lists(DeviceState& state, ListNeed need, double cutoff, Tuning tuning,
                 Triples* triples) {
  state.skewed = is_skewed(state, cutoff);
  if (!tuning.listed || need == ListNeed::none) return {nullptr, {}, nullptr, cutoff, tuning};
  if (need != ListNeed::pairs || state.skewed) tuning.tile_atoms = 0;
  if (triples != nullptr && !state.skewed) {
    if (Lists lists = list_triples(state, cutoff, tuning, *triples); lists.search) return lists;
  }
  std::vector<ListGeometry> geometries = plan_replicas(state, need, cutoff, tuning);
  while (tuning.tile_atoms > 0 &&
         (geometries.empty() || !TileList::fits(state, geometries, tuning))) {
    tuning = with_smaller_tiles(tuning, state.atoms_per_unit());
    geometries = plan_replicas(state, need, cutoff, tuning);
  }
  enter_geometries(state, geometries, tuning);

  if (need != ListNeed::pairs)
    return {std::make_unique<CellsOnly>(state, geometries), {}, nullptr, cutoff, tuning};
  const auto with = [&](auto list) {
    const auto* pairs = list.get();
    return Lists{std::move(list), pairs, nullptr, cutoff, tuning};
  };
  if (state.device.info().backend == Backend::cpu)
    return with(std::make_unique<ClusterList>(state, geometries, cutoff));
  if (tuning.tile_atoms > 0) return with(std::make_unique<TileList>(state, geometries, tuning));
  return with(std::make_unique<AtomList>(state, geometries));
}

}  // namespace lockstep
