#include "dynamics/couplings.hpp"

#include <algorithm>

#include "dynamics/box/barostat.hpp"
#include "dynamics/box/deformation.hpp"
#include "dynamics/drift_removal/drift_removal.hpp"
#include "dynamics/thermostat/thermostats.hpp"

namespace lockstep {

void Couplings::renew() {
  for (ReplicaDynamics& own : dynamics_.replicas) {
    describe_thermostats(own);
    describe_barostat(own);
    describe_drifts(own);
  }
}

void Couplings::prepare(u64 step, u32 steps) {
  std::vector<kernel::host::Coupling> table;
  places_.assign(steps + 1, {});
  const bool shears =
      std::ranges::any_of(dynamics_.replicas, &Stage::drives_tilts, &ReplicaDynamics::stage);
  for (u32 time = 0; time < steps; ++time) {
    const auto first = static_cast<u32>(table.size());
    Place& place = places_[time];
    u32 actions = 0;
    for (const ReplicaDynamics& own : dynamics_.replicas) {
      kernel::host::Coupling& coupling = table.emplace_back(pressure_target_at(own, step + time));
      add_thermostats(coupling, own, step + time);
      add_barostat(coupling, own, step + time);
      add_flow(coupling, own, step + time);
      add_drift_removal(coupling, own, step + time);
      if (coupling.actions != 0 || coupling.thermostats != 0) place.first = first;
      actions |= coupling.actions;
    }
    if (place.first == NEVER) table.resize(first);
    if ((actions & kernel::host::COUPLE_FLOW_WORK) != 0) {
      place.tally_actions = kernel::TALLY;
    } else if ((actions & kernel::host::COUPLE_BAROSTAT) != 0) {
      place.tally_actions = kernel::TALLY | (shears ? 0 : TALLY_DIAGONAL);
    }
  }
  table_.assign(table);
}

void Couplings::read_back(u32 replica) {
  read_chains(state_.metadata[replica].extended, dynamics_.replicas[replica].record);
  read_barostat(state_.metadata[replica].extended, dynamics_.replicas[replica].record);
}

void Couplings::couple(u32 sample, u32 time) const {
  const Tally& tally = dynamics_.tally;
  couple_(1, state_.replica_count(), state_.replicas, dynamics_.records, dynamics_.groups,
          tally.stripes(), tally.samples(), sample * tally.words(), tally.total_count(), table_,
          places_[time].first, time);
}

}  // namespace lockstep
