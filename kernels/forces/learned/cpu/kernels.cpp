// The CPU's kernels for the rows of learned potentials.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/learned/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "forces/learned/cpu/scalar.h"
}  // namespace scalar

#include "cpu/entry.h"
// clang-format on

using scalar::ElementForm;
using scalar::PairRanges;

/* Each item's private arrays end with this call. */
static HWY_NOINLINE void order_rows(WorkItem work, NEIGHBOR_PARAMETERS) {
  scalar::order_rows(work, NEIGHBOR_ARGUMENTS);
}

static void add_kernels(InstructionSet& set) {
  set.kernels.insert(
      {{"order_rows", Entry<order_rows>::run}, {"fill_rows", Entry<scalar::fill_rows>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
