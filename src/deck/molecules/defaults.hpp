// The defaults of a `topology` entry that follow from where its files come from.
#pragma once

#include "deck/sections.hpp"
#include "formats/molecule_files.hpp"

namespace lockstep {

/// Returns nothing unless system.topology is OpenMM's System. Throws InputError.
std::optional<OpenmmSettings> openmm_settings_of(const Node& system,
                                                 const std::filesystem::path& folder);

/// Writes the cutoff, the electrostatics and the other settings of OpenMM's System into a validated
/// deck, where that has left them out. Throws InputError.
void add_openmm_defaults(Node& deck, const std::filesystem::path& folder, Problems& problems);

/// Writes `truncation` and `tail_correction` into the entry, where the deck has left them out.
void add_molecular_defaults(Node& deck, const StartingSystem& start, Problems& problems);

/// Gives a map the key, unless it has it.
void set_default(Node& map, const std::string& key, const std::string& value);

}  // namespace lockstep
