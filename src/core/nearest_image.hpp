// Periodic images in a tilted box, where the nearest need not be the one that rounding gives.
#pragma once

#include "core/box.hpp"

namespace lockstep {

/// The longest cutoff within which an atom has one image of another at most, and nearest_image
/// finds it. That is just under half of the shortest lattice vector, and never under half the least
/// width.
double longest_cutoff_in(const Box& box);

/// The shortest image of a vector that Box::separation has given.
Vec3 nearest_image(const Box& box, Vec3 vector);

}  // namespace lockstep
