#pragma once

#include "core/integers.hpp"

namespace lockstep {

constexpr u64 most_steps = u64{1} << 53;

/// The nearest whole number of steps. Throws InputError past `most_steps`.
u64 steps_in(double time, double timestep);

/// When output is due. A period in steps counts from step 0, and one in time from the last change
/// of timestep. With neither, and no `base`, it is never due.
struct Period {
  u64 steps = 0;
  double time = 0;
  /// If over 1, output is also due at its powers, in steps since each period began.
  double base = 0;

  bool never() const { return steps == 0 && time == 0 && base == 0; }

  /// The first step after `step` on which output is due, with a timestep that has held since
  /// `since`. A stage's `own` period counts from `since` unless it is a plain number of steps.
  u64 next_after(u64 step, u64 since, double timestep, bool own = false) const;
};

}  // namespace lockstep
