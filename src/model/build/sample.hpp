// A system of several parts, with the same bits on every machine.
#pragma once

#include "model/build/part.hpp"

namespace lockstep {

/// A periodic face across which a crystal meets itself out of step.
struct Seam {
  u32 part = 0;
  std::size_t axis = 0;
};

struct Sample {
  std::vector<Atom> atoms;  ///< They are in the order of the parts, and keep their parts' species.
  std::vector<u32> part_of;
  std::vector<Seam> seams;
};

/// Lays the parts into the box of `space`, one after another. A part that has a region first
/// empties it. Of two atoms that are nearer than `gap`, the earlier is removed, unless they are of
/// one grain and no nearer than its own atoms are. The default gap is 0.7 of the shortest distance
/// in any part.
Sample build_sample(const System& space, const std::vector<Part>& parts, std::optional<double> gap);

}  // namespace lockstep
