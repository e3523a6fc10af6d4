// For forces that keep full rows of their own, and add to the forces of an atom's neighbours.
#pragma once

#include "forces/force.hpp"
#include "neighbor/rows/atom_rows.hpp"

namespace lockstep {

/// Returns rows for the neighbours within a cutoff, which may be shorter than that of the lists.
std::unique_ptr<AtomRows> rows_within(DeviceState& state, const Lists& lists, double cutoff);

/// `scatter` adds to the sums in `scattered`, which are zero before it. The launch that follows
/// makes them the atoms' forces.
std::vector<Launch> scattering_launches(const ForceContext& context,
                                        std::function<void(const kernel::ForcePass&)> scatter,
                                        const Buffer<kernel::Force>& scattered);

}  // namespace lockstep
