#pragma once

#include <span>

#include "exports/xdr.hpp"

namespace lockstep {

/// Adds the positions of an XTC frame, rounded to multiples of 1 / `precision`. Throws InputError
/// for a position that is too large for that.
void add_xtc_positions(Xdr& frame, std::span<const Vec3> positions, double precision);

}  // namespace lockstep
