#pragma once

#include "engine/stage_cursor.hpp"
#include "engine/stepper.hpp"

namespace lockstep {

/// Makes the Monte Carlo swaps of each replica that has some due at the stepper's step.
void swap_species(Stepper& stepper, std::span<const StageCursor> cursors);

}  // namespace lockstep
