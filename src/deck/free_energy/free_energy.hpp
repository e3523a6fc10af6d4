// All keys that serve free energies.
#pragma once

#include "deck/deck.hpp"
#include "deck/sections.hpp"
#include "schema/rule.hpp"

namespace lockstep {

/// Those of a stage.
std::vector<Key> free_energy_stage_keys();

/// Gives the model the entries of alchemy, of biases and of the paths for solids.
void add_free_energy_entries(Model& model, Node& deck, const StateB& state_b,
                             const std::filesystem::path& folder, const DeckContext& context,
                             Problems& problems);

/// All of those entries in which runs must agree to share their launches.
std::string free_energy_structure(const Model& model, const Node& deck);

}  // namespace lockstep
