#include "dynamics/drift_removal/drift_removal.hpp"

#include "core/portable_math.hpp"

namespace lockstep {

static_assert(most_drift_groups == MOST_DRIFTS);

void describe_drifts(ReplicaDynamics& own) {
  for (const u32 group : own.stage.drift_removal.groups) {
    kernel::host::Drift& drift = own.record.drifts[own.record.drift_count++];
    drift.group = group;
    for (u32 axis = 0; axis < 3; ++axis) {
      const double mass = own.setting.freedom.free_mass(own.stage, group, axis);
      drift.inverse_mass[axis] = mass > 0 ? portable::to_float(1 / mass) : 0;
    }
  }
}

void add_drift_removal(kernel::host::Coupling& coupling, const ReplicaDynamics& own, u64 step) {
  const DriftRemoval& removal = own.stage.drift_removal;
  if (!removal.groups.empty() && step % removal.every == 0)
    coupling.actions |= kernel::host::COUPLE_DRIFTS;
}

}  // namespace lockstep
