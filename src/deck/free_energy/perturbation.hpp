#pragma once

#include "deck/sections.hpp"
#include "forces/alchemy/alchemy_potential.hpp"

namespace lockstep {

/// Gives `entry` the atoms, the pairs and the terms that differ between the states, and takes them
/// out of the model's other entries. A perturbed atom gets a species of its own if others share its
/// type. Throws InputError.
void perturb(Model& model, AlchemyPotential& entry, const Node& section, const StateB& state_b);

}  // namespace lockstep
