// What the text formats with fixed columns share.
#pragma once

#include "source/trajectory.hpp"

namespace lockstep {

/// A large number gives up decimals, down to `fewest`. Throws InputError if it still does not fit.
std::string fixed_field(double value, std::size_t width, int decimals, int fewest = 0);

/// Returns an atom's label in ASCII, with stand-ins for the names that it lacks.
AtomLabel printable_label(const Contents& contents, u32 atom);

/// `file` is what the message calls the format, as in "a GRO file".
void warn_of_long_names(const Contents& contents, std::size_t letters, std::string_view file);

}  // namespace lockstep
