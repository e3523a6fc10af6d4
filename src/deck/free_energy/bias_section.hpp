// A stage's key `bias`.
#pragma once

#include "deck/sections.hpp"
#include "forces/bias/bias_potential.hpp"
#include "schema/rule.hpp"

namespace lockstep {

Rule bias_rule();

/// Returns an entry for each stage that has biases, and one that only measures the variables in the
/// others. Replicas of one `family` can be walkers. Throws InputError.
std::vector<ForceEntry> bias_entries(const std::vector<Stage>& stages, const UnitSystem& units,
                                     const Node& deck, std::vector<CollectiveVariable> variables,
                                     std::optional<u32> family);

/// Checks that a stage's biases suit the box and each other. Throws InputError.
void check_biases(const BiasPotential& entry, const Node& stage, const System& system,
                  Problems& problems);

}  // namespace lockstep
