#pragma once

#include "model/model.hpp"

namespace lockstep {

/// Does all that happens at once as a stage begins: to the box, the velocities and the memory.
/// Throws InstabilityError if the box no longer holds the cutoff, or is too large for a mesh.
void begin_stage(System& system, const Model& model, const Stage& stage);

/// The part of that which meets the constraints, and gives frozen atoms their velocities.
void obey_stage(System& system, const Model& model, const Stage& stage);

}  // namespace lockstep
