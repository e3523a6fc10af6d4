// For forces that keep full rows of their own, and add to the forces of an atom's neighbours.
#pragma once

#include "forces/force.hpp"
#include "neighbor/rows/atom_rows.hpp"

namespace lockstep {

/// Returns rows for the neighbours within a cutoff, which may be shorter than that of the lists.
std::unique_ptr<AtomRows> rows_within(DeviceState& state, const Lists& lists, double cutoff);

/// Returns a program of such a force, with the code for the heat flux if that is `wanted`.
Program with_heat_flux(Program program, bool wanted);

/// `scatter` adds to the sums in `scattered`, which are zero before it. The launch that follows
/// makes them the atoms' forces. `scatter` must also take SUM_HEAT_FLUX.
std::vector<Launch> scattering_launches(const ForceContext& context,
                                        std::function<void(const kernel::ForcePass&)> scatter,
                                        const Buffer<kernel::Force>& scattered);

}  // namespace lockstep
