// What MEAM derives from its reference structures.
#pragma once

#include "forces/meam/meam_parameters.hpp"

namespace lockstep {

/// The density by which an element's is divided. With mixture_ref_t, it lacks the angular factor.
double background_density(const MeamParameters& meam, u32 element);

/// LAMMPS tabulates a pair function at so many distances from zero, and this far apart.
constexpr std::size_t meam_table_points = 1000;
inline double meam_table_step(const MeamParameters& meam) {
  return 1.1 * meam.rc / meam_table_points;
}

/// Returns that table, of the function with which the reference structure of a and b follows Rose's
/// equation of state. The element a is not after b.
std::vector<double> pair_function(const MeamParameters& meam, u32 a, u32 b);

}  // namespace lockstep
