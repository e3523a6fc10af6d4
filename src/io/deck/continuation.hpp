// How a deck may differ from that of the run that it resumes. Both are validated.
#pragma once

#include "io/deck/node.hpp"

namespace lockstep {

/// Copies what the earlier run chose where the deck left the choice open: periods and a frame.
void inherit_choices(Node& deck, const Node& earlier);

/// Adds a problem for each key that would make another trajectory up to the earlier deck's end. The
/// last stage may get longer, or shorter as long as the run keeps `least_steps`, and more may
/// follow.
void compare_physics(const Node& deck, const Node& earlier, u64 least_steps, Problems& problems);

}  // namespace lockstep
