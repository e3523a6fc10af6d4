#pragma once

#include "measure/analysis.hpp"

namespace lockstep {

/// The frames and the atoms that an analysis looks at.
struct Sample {
  /// With `needs_velocities`, only frames that have them count.
  Sample(const Trajectory& trajectory, const Settings& settings, bool needs_velocities = false);

  std::vector<u64> frames;
  std::vector<u32> atoms;  ///< Rising.
  /// Each species that is present is a kind, with results of its own. Too many make a single one.
  std::vector<std::string> kinds;
  std::vector<u32> kind_of;    ///< For each of `atoms`.
  std::vector<double> counts;  ///< Of each kind.

  double size() const { return static_cast<double>(atoms.size()); }
  bool mixed() const { return kinds.size() > 1; }
};

}  // namespace lockstep
