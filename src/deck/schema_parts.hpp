// The parts of the deck's rule that have files of their own, and the keys that they share.
#pragma once

#include "deck/schema.hpp"

namespace lockstep {

/// Those of `system`.
std::vector<Key> molecule_keys();

Rule velocities_rule();
Rule stage_rule();
Rule wall_rule();
/// The shapes of a region that a stage can act on.
Rule zone_rule();
/// The deck's, with defaults, or a stage's.
Rule output_rule(bool of_stage);

}  // namespace lockstep
