#include "step/short_range_forces.hpp"

#include "core/portable_math.hpp"
#include "step/pair_forces.hpp"

namespace lockstep {

ShortRange make_short_range(DeviceState& state, const Tally& tally, const ForceField& force_field,
                            const Performance& performance) {
  if (!performance.neighbor_list)
    return {nullptr, std::make_unique<AllPairForces>(state, tally, force_field)};

  const double cutoff = force_field.longest_cutoff();
  const Tuning tuning = tuning_for(state.device.info(), performance,
                                   u64{state.atoms} * state.replica_count(), cutoff);
  std::vector<ListGeometry> geometries;
  bool has_skin = true;
  for (u32 replica = 0; replica < state.replica_count(); ++replica) {
    const ListGeometry geometry =
        plan_list(state.boxes[replica], state.atoms, cutoff, tuning.skin, tuning.cells_per_radius);
    kernel::Replica& record = state.records[replica];
    record.grid = geometry.grid;
    record.list_radius2 = portable::to_float(geometry.radius * geometry.radius);
    record.allowed_displacement2 =
        portable::to_float(geometry.allowed_displacement * geometry.allowed_displacement);
    has_skin = has_skin && geometry.skin > 0;
    geometries.push_back(geometry);
  }
  auto list = std::make_unique<AtomList>(state, geometries, tuning);
  auto forces = std::make_unique<ListedPairForces>(state, tally, force_field, *list, tuning);
  return {std::move(list), std::move(forces), has_skin};
}

}  // namespace lockstep
