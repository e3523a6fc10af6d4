// system.velocities.
#pragma once

#include "model/model.hpp"
#include "schema/node.hpp"

namespace lockstep {

/// Draws the velocities that the deck asks for, and then sets its groups moving. Throws InputError.
void set_starting_velocities(Model& model, const Node& velocities);

/// True if `system` gives a group a velocity. The total momentum is then meant, and must stay.
bool moves_groups(const Node& section);

}  // namespace lockstep
