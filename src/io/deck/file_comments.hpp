#pragma once

#include "io/deck/deck.hpp"
#include "io/deck/forces_section.hpp"

namespace lockstep {

/// Lines for the deck as run, with hashes of what its files gave. `read` is the system, if its file
/// was read. Throws InputError if the earlier deck's files gave something else.
std::string file_comments(const Node& deck, const System* read, const Topology* topology,
                          const ForcesSection& forces, const std::optional<EarlierDeck>& earlier);

}  // namespace lockstep
