// The CPU's kernels for alchemy.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/alchemy/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "forces/alchemy/kernels.h"
}  // namespace scalar
#include "cpu/entry.h"
// clang-format on

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"perturbed_forces", Entry<scalar::perturbed_forces>::run},
                      {"compare_windows", Entry<scalar::compare_windows>::run},
                      {"spread_perturbed", Entry<scalar::spread_perturbed>::run},
                      {"finish_perturbed", Entry<scalar::finish_perturbed>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
