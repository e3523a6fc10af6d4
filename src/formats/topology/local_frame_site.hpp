#pragma once

#include <optional>

#include "core/vector.hpp"
#include "model/virtual_site.hpp"

namespace lockstep {

/// A site at a fixed place in a frame that moves with its parents, as are OpenMM's
/// LocalCoordinatesSite and CHARMM's lone pairs. The origin, the x axis and a direction in the xy
/// plane are each a weighted sum of the parents' positions.
struct LocalFrameSite {
  u32 atom = 0;
  std::vector<u32> parents;
  std::vector<double> origin, x, y;  ///< The weights, by parent.
  Vec3 place;
};

/// Returns the same site as one of Lockstep's kinds, if there is one that is exactly it.
std::optional<VirtualSite> as_virtual_site(const LocalFrameSite& site);

}  // namespace lockstep
