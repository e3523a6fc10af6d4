// Checks of how the sections of a deck go together.
#pragma once

#include "model/model.hpp"
#include "schema/node.hpp"

namespace lockstep {

// These also settle what a stage or the performance leaves to the system.
void fit_protocol(Model& model, const Node& deck, Problems& problems);
void fit_molecules(Model& model, const Node& deck, Problems& problems);

void check_heat_flux(const Model& model, const Node& deck, Problems& problems);
void warn_of_rest(const Model& model, const Node& deck, Problems& problems);
void warn_of_short_cutoff(const Model& model, const Node& deck, Problems& problems);
void warn_about_box(const Model& model, const Location& where, Problems& problems);

}  // namespace lockstep
