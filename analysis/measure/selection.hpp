#pragma once

#include "measure/analysis.hpp"

namespace lockstep {

/// The frames and the atoms that an analysis looks at.
struct Selection {
  Selection(const Trajectory& trajectory, const Settings& settings);
  Selection(const Contents& contents, std::vector<u64> chosen_frames,
            std::vector<u32> chosen_atoms);

  /// Leaves out the virtual sites too, unless the user has chosen the atoms.
  static Selection of_real_atoms(const Trajectory& trajectory, const Settings& settings);

  std::vector<u64> frames;
  std::vector<u32> atoms;  ///< The atoms are in ascending order.
  /// Each species that is present is a kind, with results of its own. If there are too many, all
  /// atoms are of one kind.
  std::vector<std::string> kinds;
  std::vector<u32> kind_of;    ///< This has the kind of each of `atoms`.
  std::vector<double> counts;  ///< This has the number of atoms of each kind.

  double size() const { return static_cast<double>(atoms.size()); }
  bool mixed() const { return kinds.size() > 1; }
};

}  // namespace lockstep
