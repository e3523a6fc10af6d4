// Comparing forces with those of another program, and with the energy.
#pragma once

#include "model/observables.hpp"
#include "support/inputs.hpp"

namespace lockstep::testing {

/// From a file with three numbers for each atom.
std::vector<Vec3> read_forces(const std::filesystem::path& path);

/// The root of the squared errors over that of the squared forces.
double relative_error(const std::vector<Vec3>& forces, const std::vector<Vec3>& expected);

/// The forces and the virial must be slopes of the energy in double precision, along a random
/// change.
void expect_finite_differences(Random& random, const Model& model, const Evaluation& result);

}  // namespace lockstep::testing
