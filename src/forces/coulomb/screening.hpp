#pragma once

#include "forces/coulomb/coulomb_potential.hpp"
#include "state/device_state.hpp"

namespace lockstep {

/// See narrow_weight. Most of the force on a charge comes from about here.
double knee_of(const CoulombPotential& entry);

/// The entry as kernels take it, for charges in the state's `charge_unit`.
kernel::Screening screening_for(const DeviceState& state, const CoulombPotential& entry,
                                const ScreeningFit& fit);

}  // namespace lockstep
