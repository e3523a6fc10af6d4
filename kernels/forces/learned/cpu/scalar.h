/* The scalar part of the CPU's kernels for learned potentials. It follows the prelude. */

/* It lasts until the function that all is inlined into returns. */
#define PRIVATE_ARRAY(type, name, count) \
  type* name = static_cast<type*>(__builtin_alloca_with_align((count) * sizeof(type), 512))
#define ROW_ROOM pass.part.capacity

// clang-format off
#include "forces/learned/layout.h"
#include "forces/learned/rows.h"
#include "forces/bond_totals.h"
#include "forces/bond_forces.h"
// clang-format on
