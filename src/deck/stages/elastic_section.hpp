// The key `elastic`, which makes a run for each small strain of the box.
#pragma once

#include "deck/stages/stage_parts.hpp"

namespace lockstep {

Rule elastic_rule();

/// Returns the values of `case` that a system of this dimension needs. Case 2 n stretches or shears
/// the element n of the box, and the next case does the opposite.
std::vector<std::size_t> elastic_cases(bool flat);

// These throw InputError.
/// It follows the stage's `minimize`, and gives a stage that has no length one of its own.
void read_elastic(Stage& stage, const Node& node);
void fit_elastic(Stage& stage, const Node& node, const Model& model);

}  // namespace lockstep
