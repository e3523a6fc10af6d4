#pragma once

#include "engine/simulation.hpp"

namespace lockstep {

/// Runs a stage that minimises, from `start`. The atoms keep their velocities. Returns false if the
/// observer stopped it, and the stepper is then in no state to go on from.
bool minimize(Stepper& stepper, System start, const Model& model, const Stage& stage,
              Observer& observer);

}  // namespace lockstep
