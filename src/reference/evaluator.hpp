#pragma once

#include "model/observables.hpp"

namespace lockstep::reference {

/// Energies, forces and virial in double precision, over all pairs. It shares no formula with the
/// kernels, so it serves as their oracle. Throws InstabilityError for atoms at one place.
Evaluation evaluate(const Model& model);

}  // namespace lockstep::reference
