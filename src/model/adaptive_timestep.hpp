// A timestep that follows the fastest atom.
#pragma once

#include "model/extended_state.hpp"

namespace lockstep {

struct AdaptiveTimestep {
  double max_move = 0;  ///< In one step.
  u64 every = 0;        ///< Steps between looks at the atoms, from the start of the stage.

  /// Returns the timestep to go on with, if the atoms allow `allowed` and it has been `current`.
  /// Each change costs some steps' work, so the result moves between a few values, and waits for
  /// room before it grows. It keeps a value that it has returned.
  static double next(double current, double allowed, double longest);
};

/// The timestep as it was last changed, from which the times of all later steps follow.
struct AdaptedClock {
  u64 stage = 0;
  u64 step = 0;
  double time = 0;
  double timestep = 0;
  double stage_start_time = 0;
};

namespace state_keys {
inline const StateKey<AdaptedClock> adapted_clock = {"adapted_clock", state_trait::hashed};
}  // namespace state_keys

}  // namespace lockstep
