// Taking out the motion of groups' centres of mass, which is a part of a coupling.
#pragma once

#include "dynamics/dynamics_state.hpp"

namespace lockstep {

/// Fills in the record's drifts.
void describe_drifts(ReplicaDynamics& own);

void add_drift_removal(kernel::host::Coupling& coupling, const ReplicaDynamics& own, u64 step);

}  // namespace lockstep
