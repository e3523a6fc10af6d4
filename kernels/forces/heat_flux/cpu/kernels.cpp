// The CPU's kernel for the heat flux.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/heat_flux/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "forces/heat_flux/kernels.h"
}  // namespace scalar
#include "cpu/entry.h"
// clang-format on

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({"sum_heat_flux", Entry<scalar::sum_heat_flux>::run});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
