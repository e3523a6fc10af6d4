#pragma once

#include "io/deck/node.hpp"

namespace lockstep {

/// Applies one `--set path.to.key=value`. Missing keys are created, an item of a list goes by its
/// index or its name, and the value `null` removes a key.
void apply_override(Node& deck, const std::string& assignment);

}  // namespace lockstep
