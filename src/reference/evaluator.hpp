#pragma once

#include "model/observables.hpp"

namespace lockstep::reference {

/// Energies, forces and virial in double precision, over all pairs, as at the start of the first
/// stage. It shares no formula with the kernels, so it serves as their oracle. Throws
/// InstabilityError for atoms at one place.
Evaluation evaluate(const Model& model);

}  // namespace lockstep::reference
