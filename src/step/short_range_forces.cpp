#include "step/short_range_forces.hpp"

#include "core/portable_math.hpp"
#include "step/cluster_forces.hpp"
#include "step/cluster_geometry.hpp"
#include "step/tile_forces.hpp"
#include "step/tile_geometry.hpp"

namespace lockstep {
namespace {

/// Empty if some replica can have no such tiles.
std::vector<ListGeometry> plan_replicas(const DeviceState& state, double cutoff,
                                        const Tuning& tuning) {
  if (state.device.info().backend == Backend::cpu) return plan_clusters(state, cutoff, tuning.skin);
  std::vector<ListGeometry> geometries;
  for (const Box& box : state.boxes) {
    std::optional<ListGeometry> geometry =
        plan_list(box, state.system_atoms, cutoff, tuning.skin, tuning.cells_per_radius);
    if (tuning.tile_atoms > 0)
      geometry = plan_tiles(*geometry, box, state.system_atoms, tuning.tile_atoms,
                            tuning.cells_per_radius);
    if (!geometry) return {};
    geometries.push_back(*geometry);
  }
  return geometries;
}

}  // namespace

ShortRange make_short_range(DeviceState& state, const Tally& tally, const ForceField& force_field,
                            Tuning tuning) {
  if (!tuning.listed)
    return {nullptr, std::make_unique<AllPairForces>(state, tally, force_field), tuning};

  std::vector<ListGeometry> geometries = plan_replicas(state, force_field.longest_cutoff(), tuning);
  while (tuning.tile_atoms > 0 &&
         (geometries.empty() || !TileList::fits(state, geometries, tuning))) {
    tuning = with_smaller_tiles(tuning);
    geometries = plan_replicas(state, force_field.longest_cutoff(), tuning);
  }
  tuning.skin = std::ranges::min(geometries, {}, &ListGeometry::skin).skin;
  for (u32 replica = 0; replica < state.replica_count(); ++replica) {
    const ListGeometry& geometry = geometries[replica];
    kernel::Replica& record = state.records[replica];
    record.grid = geometry.grid;
    record.tiling = geometry.tiling;
    record.list_radius2 = portable::to_float(geometry.radius * geometry.radius);
    record.least_allowance = portable::to_float(geometry.least_allowance);
    record.most_allowance = portable::to_float(geometry.most_allowance);
  }

  if (state.device.info().backend == Backend::cpu) {
    auto list = std::make_unique<ClusterList>(state, geometries, force_field.longest_cutoff());
    auto forces = std::make_unique<ClusterForces>(state, tally, force_field, *list);
    return {std::move(list), std::move(forces), tuning};
  }
  if (tuning.tile_atoms > 0) {
    auto list = std::make_unique<TileList>(state, geometries, tuning);
    auto forces = std::make_unique<TileForces>(
        state, tally, force_field, *list,
        with_group(tuning, std::ranges::max(geometries, {}, &ListGeometry::tile_atoms).tile_atoms));
    return {std::move(list), std::move(forces), tuning};
  }
  auto list = std::make_unique<AtomList>(state, geometries);
  auto forces =
      std::make_unique<ListedPairForces>(state, tally, force_field, *list, with_group(tuning, 0));
  return {std::move(list), std::move(forces), tuning};
}

}  // namespace lockstep
