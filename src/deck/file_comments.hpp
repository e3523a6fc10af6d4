// The comments of a deck as run that hold hashes of what its files gave.
#pragma once

#include "deck/deck.hpp"
#include "deck/forces/forces_section.hpp"

namespace lockstep {

/// What those hashes are checked against.
struct EarlierFiles {
  const std::optional<EarlierDeck>& deck;
  const std::vector<std::filesystem::path>& inputs;
  Problems& problems;
};

/// Of a system as its file gave it, before a new run has stored anything in it.
u64 structure_hash(const System& system);

/// `structure` is empty if the structure's file was not read. Throws InputError if the earlier
/// deck's files gave something else.
std::string file_comments(const Node& deck, const System& system, std::optional<u64> structure,
                          const ForcesSection& forces, const EarlierFiles& earlier);

/// False if the comments of two recorded decks show other files, or other places in a ladder.
bool comments_agree(const std::string& one, const std::string& other);

}  // namespace lockstep
