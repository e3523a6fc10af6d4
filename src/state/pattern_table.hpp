#pragma once

#include <functional>
#include <vector>

#include "core/integers.hpp"

namespace lockstep {

/// Adds an atom's items to a pattern, and returns their number. It is asked for each id in turn.
using PatternOf = std::function<u32(u32 id, std::vector<u32>& pattern)>;

/// Returns a word for each id, which is the place of its pattern, and then the distinct patterns.
/// Each begins with the number of its items. Molecules repeat, so there are few if their ids count
/// from the atom's own.
std::vector<u32> pattern_table(u32 atoms, const PatternOf& pattern_of);

}  // namespace lockstep
