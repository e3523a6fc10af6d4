#pragma once

#include "core/units.hpp"
#include "model/system.hpp"

namespace lockstep {

/// Gaussian velocities with no total momentum, scaled to exactly this temperature.
void draw_velocities(System& system, const UnitSystem& units, double temperature,
                     double degrees_of_freedom, u64 seed, u64 step);

}  // namespace lockstep
