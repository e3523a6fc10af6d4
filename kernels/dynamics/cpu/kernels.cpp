// The CPU's kernels for dynamics without constraints.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "dynamics/kernels.h"
#include "dynamics/minimize/fire.h"
#include "dynamics/minimize/descent.h"
#include "dynamics/minimize/band.h"
#include "dynamics/virtual_sites/kernels.h"
#include "dynamics/swaps/trade.h"
#include "dynamics/adaptive_timestep/pace.h"
}  // namespace scalar
#include "cpu/entry.h"
#include "dynamics/integrator/cpu/kinetic.h"
// clang-format on

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"add_fields", Entry<scalar::add_fields>::run},
                      {"aim_band", Entry<scalar::aim_band>::run},
                      {"follow_band", Entry<scalar::follow_band>::run},
                      {"nudge_band", Entry<scalar::nudge_band>::run},
                      {"sum_band", Entry<scalar::sum_band>::run},
                      {"couple", Entry<scalar::couple>::run},
                      {"descend", Entry<scalar::descend>::run},
                      {"find_pace", Entry<scalar::find_pace>::run},
                      {"note_places", Entry<scalar::note_places>::run},
                      {"take_places", Entry<scalar::take_places>::run},
                      {"integrate", Entry<scalar::integrate>::run},
                      {"integrate_by_protocol", Entry<scalar::integrate_by_protocol>::run},
                      {"pass_on_site_forces", Entry<scalar::pass_on_site_forces>::run},
                      {"place_sites", Entry<scalar::place_sites>::run},
                      {"set_step_parameters", Entry<scalar::set_step_parameters>::run},
                      {"sum_descent", Entry<scalar::sum_descent>::run},
                      {"sum_kinetic", Entry<sum_kinetic>::run},
                      {"sum_kinetic_by_group", Entry<scalar::sum_kinetic_by_group>::run},
                      {"update_descent", Entry<scalar::update_descent>::run},
                      {"watch_faces", Entry<scalar::watch_faces>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
