#pragma once

#include <string>

namespace lockstep {

/// docs/reference.md: every key of a deck, from its declaration.
std::string deck_reference();

}  // namespace lockstep
