// Choosing atoms on the command line.
#pragma once

#include "source/trajectory.hpp"

namespace lockstep {

/// The choice as it was typed. An atom must meet both conditions.
struct AtomChoice {
  std::vector<std::string> species;
  std::string selection;

  bool empty() const { return species.empty() && selection.empty(); }
  /// Returns the options that make this choice, each after a space.
  std::string options() const;
};

/// Returns the chosen atoms in ascending order. Positions are those of `frame`. Throws InputError
/// if there are none.
std::vector<u32> choose_atoms(const Trajectory& trajectory, const AtomChoice& choice, u64 frame);

/// Does the same for the selection of an option, which messages name.
std::vector<u32> select_atoms(const Trajectory& trajectory, const std::string& selection, u64 frame,
                              std::string_view option);

/// Quotes a text if a shell would otherwise change it.
std::string shell_word(const std::string& text);

}  // namespace lockstep
