/* All that the CPU's kernel of a model needs ahead of its formula. The kernel evaluates a vector in
   a call that is not inlined, so that its private arrays end with that call. */

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "forces/learned/cpu/scalar.h"
}  // namespace scalar

#include "cpu/lanes.h"
#include "cpu/records.h"
#include "cpu/entry.h"
#include "math/logarithm.h"
#include "forces/learned/cpu/environment.h"
// clang-format on
