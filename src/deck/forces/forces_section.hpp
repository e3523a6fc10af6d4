#pragma once

#include "deck/deck.hpp"
#include "deck/sections.hpp"
#include "forces/force_type.hpp"

namespace lockstep {

/// The `forces` of a validated deck. Its files are read first, since they have a say in the system.
class ForcesSection {
 public:
  /// Makes the paths in the deck absolute. The deck must outlive it.
  ForcesSection(Node& deck, const std::filesystem::path& folder, Problems& problems);

  /// By species.
  std::map<std::string, double> masses() const;
  /// No entry reaches further. It is known before the system is read.
  double longest_cutoff() const;

  /// Of all that the files hold.
  u64 files_hash() const { return files_hash_; }

  /// The cutoffs must fit the box, unless the context allows any.
  ForceField read(const System& system, const std::vector<Stage>& stages,
                  const DeckContext& context, Problems& problems) const;
  /// Returns the potential of the ForceEntry with this `source`, for a model that has no atoms.
  std::shared_ptr<const Potential> read_again(std::array<std::size_t, 2> source,
                                              const Model& outline, Problems& problems) const;

 private:
  const Node& deck_;
  u64 files_hash_ = 0;
  std::vector<std::unique_ptr<EntryReader>>
      readers_;  ///< Of the entries whose files could be read.
};

/// The paths in a section, as the deck gives them.
std::vector<std::string> files_of(const Node& section);

/// Returns only the pair potentials that need no file, unchecked against the box. They act in every
/// stage.
ForceField read_plain_forces(Node& deck, const System& system);

}  // namespace lockstep
