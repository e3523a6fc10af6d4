// Highway includes this file once for each instruction set.
#include "cpu/instruction_sets.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "cpu/cluster_layout.hpp"

// Only fixed-width targets with a native fma, and the portable one.
#define HWY_DISABLED_TARGETS ~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR)
#define HWY_COMPILE_ALL_ATTAINABLE
#include <hwy/base.h>

// Highway marks its NEON code as needing the AES extension. GCC does not pass that mark on to the
// implicit constructors of structs of vectors, and then refuses them. We use nothing of AES, and
// the rest is in every 64-bit Arm, so the mark can go.
#if HWY_ARCH_ARM_A64 && !HWY_COMPILER_CLANG
#undef HWY_PUSH_ATTRIBUTES
#undef HWY_POP_ATTRIBUTES
#define HWY_PUSH_ATTRIBUTES(targets)
#define HWY_POP_ATTRIBUTES
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/instruction_sets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_ARCH_ARM_A64 && !HWY_COMPILER_CLANG
#undef HWY_ATTR
#define HWY_ATTR
#endif

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

namespace scalar {
#include "cpu/prelude.h"
}  // namespace scalar

// clang-format off
#include "cpu/lanes.h"
#include "cpu/records.h"
#include "cpu/entry.h"
#include "cpu/packing.h"
#include "cpu/cell_scan.h"
#include "cpu/cluster_lanes.h"
#include "cpu/cluster_search.h"
#include "cpu/cluster_window.h"
#include "cpu/cluster_walk.h"
#include "cpu/wide_sum.h"
#include "cpu/coefficient_table.h"
#include "cpu/motion.h"
#include "cpu/pair_forces.h"
#include "cpu/tallies.h"
// clang-format on

InstructionSet compiled_kernels(const char* name) {
  CpuKernels kernels = {{"build_clusters", Entry<build_clusters>::run},
                        {"collect_sample", Entry<scalar::collect_sample>::run},
                        {"count_cells", Entry<scalar::count_cells>::run},
                        {"deliver_energies", Entry<deliver_energies>::run},
                        {"deliver_forces", Entry<deliver_forces>::run},
                        {"index_copies", Entry<scalar::index_copies>::run},
                        {"integrate", Entry<scalar::integrate>::run},
                        {"pack_atoms", Entry<scalar::pack_atoms>::run},
                        {"pack_positions", Entry<scalar::pack_positions>::run},
                        {"pair_energies", Entry<pair_energies>::run},
                        {"pair_forces", Entry<pair_forces>::run},
                        {"probe", Entry<scalar::probe>::run},
                        {"route_atoms", Entry<scalar::route_atoms>::run},
                        {"scan_cells", Entry<scan_cells>::run},
                        {"sort_atoms", Entry<scalar::sort_atoms>::run},
                        {"sum_blocks", Entry<sum_blocks>::run},
                        {"tally_kinetic", Entry<tally_kinetic>::run},
                        {"unpack_atoms", Entry<scalar::unpack_atoms>::run},
                        {"unpack_positions", Entry<scalar::unpack_positions>::run},
                        {"wide_pair_forces", Entry<scalar::wide_pair_forces>::run}};
  return {name, lane_count, std::move(kernels)};
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::kernel {

const std::vector<InstructionSet>& instruction_sets() {
  static const std::vector<InstructionSet> sets = [] {
    std::vector<InstructionSet> found;
    const auto offer = [&found](const char* name, std::int64_t target,
                                InstructionSet (*kernels)(const char*)) {
      if (kernels != nullptr && (hwy::SupportedTargets() & target) != 0)
        found.push_back(kernels(name));
    };
    offer("AVX-512", HWY_AVX3, HWY_CHOOSE_AVX3(compiled_kernels));
    offer("AVX2", HWY_AVX2, HWY_CHOOSE_AVX2(compiled_kernels));
    offer("NEON", HWY_NEON, HWY_CHOOSE_NEON(compiled_kernels));
    found.push_back((HWY_CHOOSE_FALLBACK(compiled_kernels))("scalar"));
    return found;
  }();
  return sets;
}

}  // namespace lockstep::kernel
#endif
