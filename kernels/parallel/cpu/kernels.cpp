// The CPU's kernels for several ranks.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "parallel/cpu/kernels.cpp"
#include "cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace lockstep::kernel::HWY_NAMESPACE {

// clang-format off
namespace scalar {
#include "cpu/prelude.h"
#include "parallel/halo_exchange.h"
#include "parallel/held_terms.h"
}  // namespace scalar
#include "cpu/entry.h"
// clang-format on

static void add_kernels(InstructionSet& set) {
  set.kernels.insert({{"add_words", Entry<scalar::add_words>::run},
                      {"follow_sort", Entry<scalar::follow_sort>::run},
                      {"forget_slots", Entry<scalar::forget_slots>::run},
                      {"list_held_terms", Entry<scalar::list_held_terms>::run},
                      {"mark_owned_atoms", Entry<scalar::mark_owned_atoms>::run},
                      {"order_tickets", Entry<scalar::order_tickets>::run},
                      {"pack_atoms", Entry<scalar::pack_atoms>::run},
                      {"pack_ghosts", Entry<scalar::pack_ghosts>::run},
                      {"pack_words", Entry<scalar::pack_words>::run},
                      {"route_ghosts", Entry<scalar::route_ghosts>::run},
                      {"sift_atoms", Entry<scalar::sift_atoms>::run},
                      {"unpack_atoms", Entry<scalar::unpack_atoms>::run},
                      {"unpack_ghosts", Entry<scalar::unpack_ghosts>::run},
                      {"unpack_words", Entry<scalar::unpack_words>::run}});
}

}  // namespace lockstep::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
REGISTER_CPU_KERNELS
#endif
