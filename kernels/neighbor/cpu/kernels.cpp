// The CPU's kernels for sorting atoms and listing their neighbours.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neighbor/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
}  // namespace scalar
#include "cpu/lanes.h"
#include "cpu/records.h"
#include "cpu/entry.h"
#include "neighbor/cpu/packing.h"
#include "neighbor/cpu/cell_scan.h"
#include "neighbor/cpu/cluster_lanes.h"
#include "neighbor/cpu/cluster_duty.h"
#include "neighbor/cpu/cluster_search.h"
// clang-format on

static void add_kernels(InstructionSet& set) {
  set.lanes = lane_count;
  set.kernels.insert({{"assign_duties", Entry<assign_duties>::run},
                      {"build_clusters", Entry<build_clusters>::run},
                      {"count_cells", Entry<scalar::count_cells>::run},
                      {"index_atoms", Entry<scalar::index_atoms>::run},
                      {"scan_cells", Entry<scan_cells>::run},
                      {"sort_atoms", Entry<scalar::sort_atoms>::run},
                      {"sum_blocks", Entry<sum_blocks>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
