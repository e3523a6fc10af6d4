// GROMACS's mdp files. All throw InputError.
#pragma once

#include "import/project.hpp"
#include "import/settings.hpp"

namespace lockstep::import {

Settings read_mdp(const std::filesystem::path& path);

/// A stage for each of the project's mdp files. It adds the folders that they include.
DeckDraft import_mdp_files(Project& project);

/// What the parts of one file's translation work on.
struct MdpStage {
  Settings& mdp;
  const Project& project;
  const System& system;
  DeckDraft& deck;
  StageDraft& stage;

  /// Gives the deck a group of the index file, or else one of GROMACS's default groups, and returns
  /// its name there. `key` is the setting that names it.
  std::string group(std::string_view key, const std::string& name) const;
  /// Counts the atoms that are in none of the groups that a setting names.
  std::size_t atoms_outside(std::string_view key) const;
};

void translate_forces(const MdpStage& own);
void translate_defines(const MdpStage& own);
void translate_dynamics(const MdpStage& own);
void translate_free_energy(const MdpStage& own);

}  // namespace lockstep::import
