// Turning a deck's coordinates into places in the box.
#pragma once

#include "dynamics/dynamics_state.hpp"

namespace lockstep {

/// Returns the vectors of the box that a deck's coordinates refer to, in the engine's frame.
Mat3 first_vectors(const System& system);

/// The point is in the coordinates of the starting structure.
kernel::host::Place place_of_point(Vec3 point, const System& system);

kernel::host::Zone zone_record(const Zone& zone, const System& system);

}  // namespace lockstep
