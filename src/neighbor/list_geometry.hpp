// The skin, the list radius and the cells of one box.
#pragma once

#include "core/box.hpp"
#include "cpu/language.hpp"

namespace lockstep {

/// A generous bound on the relative error of a distance that a kernel computes in this box.
inline double rounding_margin(const Box& box) { return 0x1p-18 * box.skew(); }

// Cells along x only set how closely a range of atoms fits the sphere, so they can be thin.
constexpr double x_cells_per_radius = 4;

struct ListGeometry {
  double skin = 0;
  double radius = 0;  ///< No pair beyond this is needed.
  double least_displacement_limit =
      0;  ///< How far an atom at rest may move before the list is stale.
  double most_displacement_limit = 0;
  double longest_row = 0;   ///< A guess, for a uniform fluid.
  double longest_halo = 0;  ///< Likewise.
  double trimmed_halo = 0;  ///< Likewise, with only the atoms of its cells that are within reach.
  double tile_atoms = 0;    ///< On average.
  kernel::CellGrid grid{};
  kernel::TileGrid tiling{};

  u32 cells() const { return grid.x.cells * grid.y.cells * grid.z.cells; }
  u32 tiles() const { return tiling.x.tiles * tiling.y.tiles * tiling.z.tiles; }
};

/// The skin is `wanted_skin`, or less so that the list stays within half the box. With none, the
/// list is good for one step. The number of cells grows with the atoms, not with the volume.
ListGeometry plan_list(const Box& box, u32 atoms, double cutoff, double wanted_skin,
                       u32 cells_per_radius, std::array<u32, 3> least_folds = {1, 1, 1},
                       bool skewed = false);

/// At most `per_radius` cells in a radius along each box vector, folded onto at most `most_cells`.
/// A rank that holds a small part of the box has no use for the rest, and asks for `least_folds`.
kernel::CellGrid plan_cells(const Box& box, double radius, Vec3 per_radius, double most_cells,
                            std::array<u32, 3> least_folds = {1, 1, 1});

/// A guess at the most atoms that a uniform fluid has within a radius of any one.
double longest_row_at(double density, double radius);

}  // namespace lockstep
