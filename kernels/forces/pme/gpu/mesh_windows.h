/* Charges onto the mesh, and forces off it, a tile at a time. A group keeps the window of the mesh
   that its tile's atoms can reach in local memory. */

#define MESH_SPACE LOCAL
#define MESH_WRAPS false
#define add_charge atomic_add_local
#include "forces/gpu/adding.h"
#include "forces/pme/stencil.h"

typedef struct MeshPoint {
  u32 x, y, z;
} MeshPoint;

/* For a point less than three times around. */
FUNCTION u32 wrapped_point(u32 point, u32 points) {
  point = min(point, point - points);
  return min(point, point - points);
}

FUNCTION u32 window_start(u32 tile, TileAxis axis, u32 points, u32 margin) {
  return wrapped_point(tile % axis.tiles * points / axis.tiles + points - margin, points);
}

FUNCTION MeshPoint corner_of(GLOBAL const Replica* replica, MeshShape mesh, MeshWindow window) {
  const TileGrid tiling = replica->tiling;
  const MeshPoint corner = {
      window_start(GROUP, tiling.x, mesh.x, window.margin),
      window_start(GROUP / tiling.x.tiles, tiling.y, mesh.y, window.margin),
      window_start(GROUP / tiling.x.tiles / tiling.y.tiles, tiling.z, mesh.z, window.margin)};
  return corner;
}

/* A thread copies so many points along z at a time. */
#define PILLAR 8u

/* The first of those points in the window and on the mesh, and how many of them the window has. */
typedef struct Pillar {
  u32 near, column, plane, count;
} Pillar;

FUNCTION u32 pillars_of(MeshWindow window) {
  return window.x * window.y * ((window.z + PILLAR - 1u) / PILLAR);
}

FUNCTION MeshPoint corner_in_brick(MeshPoint corner, MeshShape mesh) {
  const MeshPoint own = {wrapped_point(corner.x + mesh.x - mesh.brick.x.first, mesh.x),
                         wrapped_point(corner.y + mesh.y - mesh.brick.y.first, mesh.y),
                         wrapped_point(corner.z + mesh.z - mesh.brick.z.first, mesh.z)};
  return own;
}

/* The corner is in the brick. The products stand for divisions, and are exact within
   MOST_WINDOW_EDGE and MOST_WINDOW_POINTS. */
FUNCTION Pillar pillar_at(MeshShape mesh, MeshWindow window, MeshPoint corner, u32 number) {
  const u32 row = number * (0x100000u / window.x + 1u) >> 20;
  const u32 level = row * (0x100000u / window.y + 1u) >> 20;
  const Pillar pillar = {number + level * (PILLAR - 1u) * window.x * window.y,
                         wrapped_point(corner.y + row - level * window.y, mesh.y) * mesh.row +
                             wrapped_point(corner.x + number - row * window.x, mesh.x),
                         wrapped_point(corner.z + level * PILLAR, mesh.z) * mesh.plane,
                         window.z - level * PILLAR};
  return pillar;
}

/* Returns where the pillar's next point is on the mesh. No atom of this rank reaches a point
   outside its brick, so any place will do for those. */
FUNCTION u32 climb(Pillar* pillar, MeshShape mesh) {
  const u32 place = pillar->plane + pillar->column, above = pillar->plane + mesh.plane;
  pillar->plane = min(above, above - mesh.z * mesh.plane);
  return min(place, mesh.points - 1u);
}

/* An atom leaves its window only by outrunning the list. Then the batch is replayed. */
FUNCTION Stencil stencil_in(GLOBAL Replica* replica, MeshShape mesh, MeshWindow window,
                            MeshPoint corner, Position atom, u32 elapsed) {
  Stencil s = {spline_at(atom.x, mesh.x),
               spline_at(atom.y, mesh.y),
               spline_at(atom.z, mesh.z),
               window.x,
               window.x * window.y,
               window.y,
               window.z};
  s.x.first = wrapped_point(s.x.first + mesh.x - corner.x, mesh.x);
  s.y.first = wrapped_point(s.y.first + mesh.y - corner.y, mesh.y);
  s.z.first = wrapped_point(s.z.first + mesh.z - corner.z, mesh.z);
  if (s.x.first + SPLINE_ORDER > window.x || s.y.first + SPLINE_ORDER > window.y ||
      s.z.first + SPLINE_ORDER > window.z) {
    atomic_lower(&replica->flags.stale_at, elapsed);
    s.x.first = s.y.first = s.z.first = 0u;
  }
  return s;
}

STARTS_EARLY(spread_tiles)
GROUP_KERNEL void spread_tiles(SPREAD_TILES_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  await_earlier_launches();
  const Tile tile = tiles[REPLICA * room.tiles + GROUP];
  if (tile.atoms == 0u) return;
  GLOBAL const TileRow* own = rows + (u64)REPLICA * room.rows + tile.first_row;
  const MeshPoint corner = corner_of(replicas + REPLICA, mesh, window);
  const u32 points = window.x * window.y * window.z;
  LOCAL u32* sums = (LOCAL u32*)scratch;
  for (u32 four = MEMBER; 4u * four < points; four += GROUP_SIZE)
    scratch[four] = make_uint4(0u, 0u, 0u, 0u);
  group_barrier();

#pragma unroll 1
  for (u32 atom = MEMBER; atom < tile.atoms; atom += GROUP_SIZE) {
    const u32 slot = own[atom].slot;
    if (holds_a_ghost(replicas + REPLICA, references, slot)) continue;
    const Position self = positions[slot];
    if (clearing) clear_force(MOTION_ARGUMENTS, pass, energies, REPLICA, slot, self);
    const Stencil stencil =
        stencil_in(replicas + REPLICA, mesh, window, corner, self, pass.elapsed);
    UNROLLED
    for (u32 i = 0u; i < SPLINE_ORDER; ++i)
      spread_column(sums, stencil, charge_of(self, mesh.charge_bits) * mesh.charge_scale, i);
  }
  group_barrier();

  GLOBAL u32* all = (GLOBAL u32*)charges + (u64)REPLICA * mesh.points;
#pragma unroll 1
  for (u32 number = MEMBER; number < pillars_of(window); number += GROUP_SIZE) {
    Pillar pillar = pillar_at(mesh, window, corner_in_brick(corner, mesh), number);
#pragma unroll
    for (u32 k = 0u; k < PILLAR; ++k) {
      const u32 sum = k < pillar.count ? sums[pillar.near + k * window.x * window.y] : 0u;
      const u32 place = climb(&pillar, mesh);
      if (sum != 0u) atomic_add_word(all + place, sum);
    }
  }
}

FUNCTION void finish_tile(COULOMB_PARAMETERS, WINDOW_PARAMETERS, LOCAL float* near) {
  pass = with_known_terms(pass);
  const Tile tile = tiles[REPLICA * room.tiles + GROUP];
  if (tile.atoms == 0u) return;
  const MeshPoint corner = corner_of(replicas + REPLICA, mesh, window);
  GLOBAL const float* all = potential + (u64)REPLICA * mesh.points;
#pragma unroll 2
  for (u32 number = MEMBER; number < pillars_of(window); number += GROUP_SIZE) {
    Pillar pillar = pillar_at(mesh, window, corner_in_brick(corner, mesh), number);
    float values[PILLAR];
#pragma unroll
    for (u32 k = 0u; k < PILLAR; ++k) values[k] = all[climb(&pillar, mesh)];
#pragma unroll
    for (u32 k = 0u; k < PILLAR; ++k) {
      if (k < pillar.count) near[pillar.near + k * window.x * window.y] = values[k];
    }
  }
  group_barrier();

#pragma unroll 1
  for (u32 atom = MEMBER; atom < tile.atoms; atom += GROUP_SIZE) {
    const u32 slot = rows[(u64)REPLICA * room.rows + tile.first_row + atom].slot;
    if (holds_a_ghost(replicas + REPLICA, references, slot)) continue;
    const Position self = positions[slot];
    const Stencil stencil =
        stencil_in(replicas + REPLICA, mesh, window, corner, self, pass.elapsed);
    const Columns columns = gather_columns(near, stencil);
    finalize_coulomb(COULOMB_ARGUMENTS, REPLICA, slot,
                     mesh_share(replicas + REPLICA, inverse_box_of(replicas + REPLICA), mesh, self,
                                stencil.x, &columns));
  }
}

/* Two kernels, because the tally's registers would leave room for fewer groups at every step. */
STARTS_EARLY(finish_tiles)
GROUP_KERNEL void finish_tiles(COULOMB_PARAMETERS, WINDOW_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  begin_adding(pass);
  pass.actions = BESIDE_LAST;
  finish_tile(COULOMB_ARGUMENTS, tiles, rows, room, window, (LOCAL float*)scratch);
  end_adding();
}

STARTS_EARLY(finish_tallied_tiles)
GROUP_KERNEL void finish_tallied_tiles(COULOMB_PARAMETERS, WINDOW_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  await_earlier_launches();
  pass.actions = (pass.actions & ~BESIDE_LAST) | TALLY;
  finish_tile(COULOMB_ARGUMENTS, tiles, rows, room, window, (LOCAL float*)scratch);
}
