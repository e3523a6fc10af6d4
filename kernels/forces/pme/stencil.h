/* One atom's points on the mesh, or on a window of it in local memory. The file that includes this
   defines MESH_SPACE as GLOBAL or LOCAL, MESH_WRAPS, and add_charge. */

// clang-format off
#include "forces/pme/layout.h"
#include "forces/pme/mesh.h"
#include "forces/coulomb/exclusions.h"
// clang-format on

/* Its points are rows along x, which lie `row` apart in planes that lie `plane` apart. They wrap
   after `rows` and `planes`. */
typedef struct Stencil {
  Spline x, y, z;
  u32 row, plane, rows, planes;
} Stencil;

FUNCTION Stencil stencil_at(Position atom, MeshShape mesh) {
  const Stencil stencil = {spline_in_brick(atom.x, mesh.brick.x, mesh.x),
                           spline_in_brick(atom.y, mesh.brick.y, mesh.y),
                           spline_in_brick(atom.z, mesh.brick.z, mesh.z),
                           mesh.row,
                           mesh.plane,
                           mesh.y,
                           mesh.z};
  return stencil;
}

FUNCTION u32 row_start(Stencil s, u32 j, u32 k) {
  if (!MESH_WRAPS) return ((s.z.first + k) * s.rows + s.y.first + j) * s.row + s.x.first;
  return nth_point(s.z, k, s.planes) * s.plane + nth_point(s.y, j, s.rows) * s.row + s.x.first;
}

/* An item takes one of an atom's points along x, so that neighbouring items add to neighbouring
   words. */
FUNCTION void spread_column(MESH_SPACE u32* points, Stencil s, float charge, u32 own) {
  float weight = s.x.weights[0];
  UNROLLED
  for (u32 i = 1u; i < SPLINE_ORDER; ++i) weight = choose(own == i, s.x.weights[i], weight);
  weight *= charge;
  UNROLLED
  for (u32 k = 0u; k < SPLINE_ORDER; ++k) {
    UNROLLED
    for (u32 j = 0u; j < SPLINE_ORDER; ++j) {
      add_charge(points + row_start(s, j, k) + own,
                 (u32)round_to_i32(weight * (s.z.weights[k] * s.y.weights[j])));
    }
  }
}

FUNCTION Columns gather_columns(MESH_SPACE const float* potential, Stencil s) {
  Columns columns = {{0.0f}, {0.0f}, {0.0f}};
  UNROLLED
  for (u32 k = 0u; k < SPLINE_ORDER; ++k) {
    float level[SPLINE_ORDER] = {0.0f}, sloped[SPLINE_ORDER] = {0.0f};
    UNROLLED
    for (u32 j = 0u; j < SPLINE_ORDER; ++j) {
      MESH_SPACE const float* row = potential + row_start(s, j, k);
      UNROLLED
      for (u32 i = 0u; i < SPLINE_ORDER; ++i) {
        level[i] = fma(s.y.weights[j], row[i], level[i]);
        sloped[i] = fma(s.y.slopes[j], row[i], sloped[i]);
      }
    }
    UNROLLED
    for (u32 i = 0u; i < SPLINE_ORDER; ++i) {
      columns.value[i] = fma(s.z.weights[k], level[i], columns.value[i]);
      columns.y[i] = fma(s.z.weights[k], sloped[i], columns.y[i]);
      columns.z[i] = fma(s.z.slopes[k], level[i], columns.z[i]);
    }
  }
  return columns;
}
