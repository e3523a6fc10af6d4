// The CPU's kernel for constraint networks.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/constraints/network/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "dynamics/library.h"
#include "dynamics/minimize/fire.h"
#include "dynamics/constraints/network/network.h"
}  // namespace scalar
#include "cpu/entry.h"
// clang-format on

namespace scalar {
static void solve_networks(WorkItem work, NETWORK_PARAMETERS) {
  solve_network(NETWORK_ARGUMENTS, work.replica, work.item, 0, 1);
}
}  // namespace scalar

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({"solve_networks", Entry<scalar::solve_networks>::run});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
