// The files of random learned models, of random sizes, for the elements O, Fe and Zr.
#pragma once

#include "support/inputs.hpp"

namespace lockstep::testing {

/// No cutoff is beyond 5 Å.
std::string random_nep(Random& random);
/// Its functions are invariant under rotation.
std::string random_ace(Random& random);

}  // namespace lockstep::testing
