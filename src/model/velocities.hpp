#pragma once

#include "model/model.hpp"

namespace lockstep {

/// Gaussian velocities with no total momentum, scaled to exactly this temperature as the stage
/// counts it. They are zero along the axes that the stage holds.
void draw_velocities(System& system, const Model& model, const Stage& stage, double temperature);

}  // namespace lockstep
