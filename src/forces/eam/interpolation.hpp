// LAMMPS's interpolation of a function that is given at equal steps from zero.
#pragma once

#include <vector>

#include "forces/pair/tabulation.hpp"
#include "reference/tape.hpp"
#include "reference/terms.hpp"

namespace lockstep {

/// Returns cubics through the values, with slopes from five of them or, near the ends, from fewer.
/// One more follows the last.
std::vector<Polynomial> pieces_of(const std::vector<double>& f);

namespace reference {

/// Hermite's interpolation. Past the last point, the value and the slope are those at that point.
Curve interpolated(const std::vector<double>& f, double step, double x);
Variable interpolated(const std::vector<double>& f, double step, const Variable& x);

}  // namespace reference
}  // namespace lockstep
