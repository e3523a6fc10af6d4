// The CPU's kernels for scaling the whole potential.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/switching/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "forces/switching/kernels.h"
}  // namespace scalar
#include "cpu/entry.h"
// clang-format on

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"sum_displacements", Entry<scalar::sum_displacements>::run},
                      {"switch_forces", Entry<scalar::switch_forces>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
