// The skin, the list radius and the cells of one box.
#pragma once

#include <optional>

#include "core/box.hpp"

namespace lockstep {

/// A generous bound on the relative error of a distance that a kernel computes in this box.
inline double rounding_margin(const Box& box) { return 0x1p-18 * box.skew(); }

struct ListGeometry {
  double skin = 0;
  double radius = 0;           ///< No pair beyond this is needed.
  double least_allowance = 0;  ///< How far an atom at rest may move before the list is stale.
  double most_allowance = 0;
  double longest_row = 0;   ///< A guess, for a uniform fluid.
  double longest_halo = 0;  ///< Likewise.
  kernel::CellGrid grid{};
  kernel::TileGrid tiling{};

  u32 cells() const { return grid.x.cells * grid.y.cells * grid.z.cells; }
  u32 tiles() const { return tiling.x.tiles * tiling.y.tiles * tiling.z.tiles; }
};

/// The skin is `wanted_skin`, or less so that the list stays within half the box. With none, the
/// list is good for one step. The number of cells grows with the atoms, not with the volume.
ListGeometry plan_list(const Box& box, u32 atoms, double cutoff, double wanted_skin,
                       u32 cells_per_radius);

/// The same list on cells that make up tiles of about `tile_atoms`. There are none where the list
/// reaches halfway around a lap, since a halo could then hold one neighbour twice.
std::optional<ListGeometry> plan_tiles(ListGeometry plan, const Box& box, u32 atoms, u32 tile_atoms,
                                       u32 cells_per_radius);

}  // namespace lockstep
