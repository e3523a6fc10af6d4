// The skin, the list radius and the cells of one box.
#pragma once

#include "core/box.hpp"

namespace lockstep {

/// A generous bound on the relative error of a distance that a kernel computes in this box.
inline double rounding_margin(const Box& box) { return 0x1p-18 * box.skew(); }

struct ListGeometry {
  double skin = 0;
  double radius = 0;                ///< Pairs nearer than this are listed.
  double allowed_displacement = 0;  ///< While no atom has moved further, the list is complete.
  kernel::CellGrid grid{};

  u32 cells() const { return grid.x.cells * grid.y.cells * grid.z.cells; }
};

/// The skin is `wanted_skin`, or less so that the list stays within half the box. With none, the
/// list is good for one step. The number of cells grows with the atoms, not with the volume.
ListGeometry plan_list(const Box& box, u32 atoms, double cutoff, double wanted_skin,
                       u32 cells_per_radius);

}  // namespace lockstep
