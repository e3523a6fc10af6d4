// The CPU's kernels for Lennard-Jones forces, and those that finalise any force.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/pair/cpu/lennard_jones_kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

namespace scalar {
#include "cpu/prelude.h"
}  // namespace scalar

// clang-format off
#include "forces/pair/cpu/pair_library.h"
#include "neighbor/cpu/near_runs.h"
#include "forces/pair/cpu/wide_sum.h"
#include "dynamics/integrator/cpu/thermalize.h"
#include "dynamics/integrator/cpu/motion.h"
#include "forces/pair/cpu/finalize.h"
#include "forces/pair/cpu/ghost_sums.h"
// clang-format on

static void add_kernels(InstructionSet& set) {
  set.kernels.insert(
      {{"add_sums", Entry<add_sums>::run},
       {"collect_sums", Entry<collect_sums>::run},
       {"finalize_energies", Entry<finalize_energies>::run},
       {"finalize_forces", Entry<finalize_forces>::run},
       {"finalize_scattered", Entry<scalar::finalize_scattered>::run},
       {"lennard_jones_energies", Entry<pair_energies<POTENTIAL_LENNARD_JONES>>::run},
       {"lennard_jones_forces", Entry<pair_forces<POTENTIAL_LENNARD_JONES>>::run},
       {"pack_sums", Entry<pack_sums>::run},
       {"take_table", Entry<scalar::take_table>::run},
       {"wide_pair_forces", Entry<scalar::wide_pair_forces>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
