// What the host does about virtual sites, between batches and in double precision.
#pragma once

#include "model/system.hpp"

namespace lockstep {

/// Sorts the sites so that each comes in a later generation than its parents. Throws InputError if
/// a site is its own ancestor.
std::vector<std::vector<const VirtualSite*>> site_generations(const Topology& topology);

/// Sets their positions and their velocities.
void place_virtual_sites(System& system);

/// Moves the forces on them to their parents, and returns what that adds to the virial.
Mat3 pass_on_site_forces(const System& system, std::vector<Vec3>& forces);

}  // namespace lockstep
