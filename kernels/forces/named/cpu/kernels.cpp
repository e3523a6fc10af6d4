// The CPU's kernels for forces on named atoms.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/named/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "forces/named/kernels.h"
}  // namespace scalar
#include "cpu/entry.h"
// clang-format on

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"gather_named", Entry<scalar::gather_named>::run},
                      {"deliver_named", Entry<scalar::deliver_named>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
