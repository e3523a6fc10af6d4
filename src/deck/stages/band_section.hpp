// The key `neb`, which makes a run for each image of a nudged elastic band.
#pragma once

#include "deck/stages/stage_parts.hpp"

namespace lockstep {

Rule band_rule();

/// Returns the number of images of a band that has not been validated yet. Throws InputError.
std::size_t image_count(const Node& band);

// These throw InputError.
void read_band(Stage& stage, const Node& node, const std::vector<std::string>& groups);
void fit_band(Band& band, const Stage& stage, const Node& node, const Model& model);
/// Reads the structure that a band ends with, if the deck names one.
void read_final_structure(Model& model, Node& deck, const SystemContext& context);

}  // namespace lockstep
