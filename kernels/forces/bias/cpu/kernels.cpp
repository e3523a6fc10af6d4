// The CPU's kernels for biases.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/bias/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "forces/bias/kernels.h"
}  // namespace scalar
#include "cpu/entry.h"
// clang-format on

namespace scalar {
static void apply_biases(WorkItem work, BIAS_PARAMETERS) {
  apply_biases_as(BIAS_ARGUMENTS, work.replica, 0, 1);
}
}  // namespace scalar

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"count_contacts", Entry<scalar::count_contacts>::run},
                      {"apply_biases", Entry<scalar::apply_biases>::run},
                      {"lay_hills", Entry<scalar::lay_hills>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
