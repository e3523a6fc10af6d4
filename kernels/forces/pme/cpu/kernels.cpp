// The CPU's kernels for the mesh.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces/pme/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "forces/pme/runs.h"
#include "forces/pme/mesh.h"
#include "forces/coulomb/exclusions.h"
}  // namespace scalar
using scalar::MeshShape;
using scalar::MeshWave;
#include "cpu/lanes.h"
#include "cpu/records.h"
#include "cpu/entry.h"
#include "forces/coulomb/cpu/excluded_pairs.h"
#include "forces/pme/fourier.h"
#include "forces/pme/ewald.h"
#include "forces/pme/cpu/mesh_atoms.h"
#include "forces/pme/cpu/mesh_transforms.h"
// clang-format on

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"convolve_along_z", Entry<convolve_along_z>::run},
                      {"finish_coulomb", Entry<finish_coulomb>::run},
                      {"move_runs", Entry<scalar::move_runs>::run},
                      {"spread_charges", Entry<spread_charges>::run},
                      {"transform_along_y", Entry<transform_along_y>::run},
                      {"transform_charges", Entry<transform_charges>::run},
                      {"transform_potential", Entry<transform_potential>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
