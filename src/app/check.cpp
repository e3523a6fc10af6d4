#include <fmt/format.h>

#include "app/commands.hpp"

namespace lockstep {

void check_command(const Options& options, Json& document) {
  const Deck deck = options.read_deck();
  const Model& model = deck.model;
  document = {{"status", "valid"},
              {"atoms", model.system.atoms.size()},
              {"species", model.system.species},
              {"stages", model.stages.size()},
              {"steps", model.total_steps()},
              {"warnings", deck.warnings}};
  if (options.json) return;
  fmt::print("{} is valid: {} atoms ({}), {} steps in {} stage{}.\n", options.deck,
             model.system.atoms.size(), fmt::join(model.system.species, ", "), model.total_steps(),
             model.stages.size(), model.stages.size() == 1 ? "" : "s");
}

}  // namespace lockstep
