#pragma once

#include "io/deck/schema.hpp"

namespace lockstep {

Rule velocities_rule();
Rule stage_rule();
Rule wall_rule();
/// The deck's, with defaults, or a stage's.
Rule output_rule(bool of_stage);

}  // namespace lockstep
