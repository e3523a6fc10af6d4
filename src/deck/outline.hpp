// The outline of a deck is what the ranks after the first get of it. Its model has no atoms and an
// empty topology. The first rank sends them their atoms and their tables later.
#pragma once

#include "deck/deck.hpp"

namespace lockstep {

std::vector<std::byte> outline_of(const Deck& deck);

/// It reads the files of the potentials. Throws InputError if those are missing, or are not the
/// ones that the first rank has read.
Deck deck_from_outline(std::vector<std::byte> outline);

}  // namespace lockstep
