#pragma once

#include "import/project.hpp"

namespace lockstep::import {

/// A deck for a project that has no settings: it minimises, warms up and runs. Throws InputError.
DeckDraft usual_protocol(const Project& project);

}  // namespace lockstep::import
