#pragma once

#include <filesystem>

#include "deck/deck.hpp"
#include "import/deck_draft.hpp"
#include "import/settings.hpp"

namespace lockstep::import {

/// The files of another program, sorted by their names.
struct Project {
  /// Throws InputError for a file of no known kind, and if one is missing.
  Project(const std::vector<std::string>& files, std::filesystem::path deck_folder);

  /// The name of a file as the deck gives it.
  std::string in_deck(const std::filesystem::path& file) const;
  /// The keys of `system` that name files.
  Lines system_lines() const;
  /// Returns a deck that has only the structure and the topology. Throws InputError.
  Deck read_system() const;

  std::filesystem::path folder;  ///< The deck's.
  std::filesystem::path structure, topology, index;
  std::vector<std::filesystem::path> parameters, mdp_files, amber_inputs;
  std::vector<std::filesystem::path> include_folders;  ///< Those that the mdp files name.
};

/// Refuses periodic settings for a structure that has no box. `key` is the one that asks for it.
void require_box(const System& system, const Settings& settings, std::string_view key);

/// The keys of `electrostatics` for PME, where erfc(alpha r) is `rest` at the cutoff, and the mesh
/// has the points in `mesh`, or else at most this spacing. Lengths are in angstroms.
std::string pme_keys(double cutoff, double rest, double spacing, std::array<i64, 3> mesh,
                     const Box& box);

/// Has the deck's restraints refer to the first structure. `option` is how the other program is
/// given another.
void add_reference(DeckDraft& deck, const Project& project, std::string_view option);

/// Writes the deck of a project. Throws one InputError with all that it has to refuse.
DeckText import_project(Project project);

}  // namespace lockstep::import
