// The key `alchemy`.
#pragma once

#include "deck/sections.hpp"
#include "forces/alchemy/alchemy_potential.hpp"
#include "schema/rule.hpp"

namespace lockstep {

Rule alchemy_rule();

/// How many windows a section has that is not validated yet. Zero if that cannot be told.
std::size_t window_count(const Node& section);

/// Takes a validated section. Throws InputError.
std::vector<Lambdas> read_windows(const Node& section);

/// Moves all that changes out of the model's force field, and into an entry of its own. It writes
/// the default windows into the deck. Throws InputError.
void add_alchemy(Model& model, Node& deck, const StateB& state_b);

}  // namespace lockstep
