// The input files of Amber's sander and pmemd. All throw InputError.
#pragma once

#include "import/project.hpp"
#include "import/settings.hpp"

namespace lockstep::import {

struct AmberInput {
  Settings control, ewald;
  std::vector<Settings> weights;  ///< Each &wt but that of the type END.
  /// The lines after the last namelist, with their numbers. They redirect files and list groups.
  std::vector<std::pair<long, std::string>> tail;
};

AmberInput read_amber_input(const std::filesystem::path& path);

/// Puts one of Amber's masks in the words of a selection. Its residues count from 1 through the
/// whole system.
std::string selection_of_mask(std::string_view mask, const System& system);

/// A stage for each of the project's input files.
DeckDraft import_amber_inputs(const Project& project);

}  // namespace lockstep::import
