#pragma once

#include "source/trajectory.hpp"

namespace lockstep {

/// Returns 8 if the file begins with a bcc crystal, 6 in two dimensions, and otherwise 12.
u32 usual_neighbor_count(const Trajectory& trajectory);

/// Returns each atom's sum of the N/2 least |r_i + r_j|^2 among its N nearest neighbours: Kelchner,
/// Plimpton and Hamilton, Phys. Rev. B 58, 11085 (1998). An atom with too few neighbours gets zero.
std::vector<double> centrosymmetry_of(const Snapshot& frame, u32 neighbors);

}  // namespace lockstep
