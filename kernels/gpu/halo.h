/* Laying out a tile's halo in local memory: its rows of cells one after another, and each atom as a
 point in the tile's own Cartesian frame, in half precision, which is enough to choose neighbours.
 In a small box an atom may be there once for each image.
 */

typedef struct Halo {
  CellGrid grid;
  TileGrid tiling;
  i32 x, y, z;    /* its first cell, which may be before the box's */
  u32 nx, ny, nz; /* its cells */
  LOCAL uint4*
      points; /* two in each: x, y, z and the share, with the first point's in the low halves */
  LOCAL HaloRow* rows;
  LOCAL unsigned short* starts; /* the first point of each cell; a row has nx + 1 */
} Halo;

/* The host sizes local memory to match. Searches read up to three points past the last. */
FUNCTION Halo halo_of(GLOBAL const Replica* replica, u32 tile, TileRoom room,
                      LOCAL uint4* scratch) {
  const TileGrid tiling = replica->tiling;
  Halo halo;
  halo.grid = replica->grid;
  halo.tiling = tiling;
  halo.x = (i32)(tile % tiling.x.tiles * tiling.x.cells - tiling.x.margin);
  halo.y = (i32)(tile / tiling.x.tiles % tiling.y.tiles * tiling.y.cells - tiling.y.margin);
  halo.z = (i32)(tile / tiling.x.tiles / tiling.y.tiles * tiling.z.cells - tiling.z.margin);
  halo.nx = tiling.x.cells + 2u * tiling.x.margin;
  halo.ny = tiling.y.cells + 2u * tiling.y.margin;
  halo.nz = tiling.z.cells + 2u * tiling.z.margin;
  halo.points = scratch;
  halo.rows = (LOCAL HaloRow*)(scratch + room.halo_atoms / 2u + 2u);
  halo.starts = (LOCAL unsigned short*)(halo.rows + halo.ny * halo.nz);
  return halo;
}

FUNCTION u32 wrapped_cell(CellAxis axis, i32 cell) {
  return cell < 0                  ? (u32)cell + axis.cells
         : (u32)cell >= axis.cells ? (u32)cell - axis.cells
                                   : (u32)cell;
}

/* The atoms of a row before a cell, which is negative for a cell before the row's first. */
FUNCTION i32 atoms_before(GLOBAL const u32* cell_starts, CellAxis axis, HaloRow row, i32 cell) {
  const i32 laps = cell < 0 ? -1 : cell > (i32)axis.cells ? 1 : 0;
  const u32 start = cell_starts[row.first_cell + (u32)(cell - laps * (i32)axis.cells)];
  return (i32)(start - row.begin) + laps * (i32)(row.end - row.begin);
}

/* Fills in the rows, and counts. A tile's rows in the list start after those of all atoms in
   earlier tiles, with up to 32 to spare for each tile, so that they start a slice. */
FUNCTION Tile count_halo(Halo halo, GLOBAL const Replica* replica, GLOBAL const u32* cell_starts,
                         LOCAL u32* scan_space) {
  const CellGrid grid = halo.grid;
  const TileGrid tiling = halo.tiling;
  Tile tile = {0u, 0u, 0u, 0u};
  for (u32 first = 0u; first < halo.ny * halo.nz; first += GROUP_SIZE) {
    const u32 number = first + MEMBER;
    const u32 j = number % halo.ny;
    const u32 k = number / halo.ny;
    HaloRow row = {0u, 0u, 0, 0u, 0u, 0u, 0u, j | k << 16};
    u32 atoms = 0u;
    u32 earlier = 0u;
    if (k < halo.nz) {
      const u32 plane =
          replica->first_cell + wrapped_cell(grid.z, halo.z + (i32)k) * grid.y.cells * grid.x.cells;
      row.first_cell = plane + wrapped_cell(grid.y, halo.y + (i32)j) * grid.x.cells;
      row.begin = cell_starts[row.first_cell];
      row.end = cell_starts[row.first_cell + grid.x.cells];
      row.first_slot = atoms_before(cell_starts, grid.x, row, halo.x);
      row.atoms =
          (u32)(atoms_before(cell_starts, grid.x, row, halo.x + (i32)halo.nx) - row.first_slot);
      if (j - tiling.y.margin < tiling.y.cells && k - tiling.z.margin < tiling.z.cells) {
        GLOBAL const u32* own = cell_starts + (row.first_cell + (u32)halo.x + tiling.x.margin);
        atoms = own[tiling.x.cells] - own[0];
        earlier = own[0] - (j != tiling.y.margin   ? row.begin
                            : k != tiling.z.margin ? cell_starts[plane]
                                                   : replica->first_slot);
      }
    }
    const GroupScan halo_scan = scan_group(scan_space, row.atoms);
    const GroupScan own_scan = scan_group(scan_space, atoms);
    row.first_index = tile.halo_atoms + halo_scan.before;
    row.first_atom = tile.atoms + own_scan.before;
    if (k < halo.nz) halo.rows[number] = row;
    tile.halo_atoms += halo_scan.total;
    tile.atoms += own_scan.total;
    tile.first_row += scan_group(scan_space, earlier).total;
  }
  tile.first_row = (tile.first_row / 32u + GROUP) * 32u;
  group_barrier();
  return tile;
}

/* The row that holds an atom of the tile. */
FUNCTION u32 find_row(Halo halo, u32 atom) {
  u32 low = 0u;
  for (u32 count = halo.ny * halo.nz; count > 1u; count -= count / 2u) {
    if (halo.rows[low + count / 2u].first_atom <= atom) low += count / 2u;
  }
  return low;
}

/* In 2^-32 of a cell, from the start of the lap. */
FUNCTION u64 place_in_lap(CellAxis axis, u32 fraction) {
  return (u64)(fraction * axis.fold) * axis.cells;
}

/* In cells, from the middle of a halo of `cells`, for a place in its cell number `cell`. */
FUNCTION float centered(u64 place, i32 cell, u32 cells) {
  return fma((float)(u32)place, 0x1p-32f, (float)cell - 0.5f * (float)cells);
}

FUNCTION void store_point(Halo halo, HaloRow row, u32 index, i32 laps, Anchor anchor) {
  const u64 x = place_in_lap(halo.grid.x, anchor.x);
  const Vector cells = {
      centered(x, (i32)(x >> 32) + laps * (i32)halo.grid.x.cells - halo.x, halo.nx),
      centered(place_in_lap(halo.grid.y, anchor.y), (i32)(row.y_and_z & 0xffffu), halo.ny),
      centered(place_in_lap(halo.grid.z, anchor.z), (i32)(row.y_and_z >> 16), halo.nz)};
  const Vector point = transform(halo.tiling.cell, TILTED, cells);
  const float reach = fma(anchor.allowance, halo.tiling.allowance_factor, halo.tiling.cutoff);
  LOCAL unsigned short* parts = (LOCAL unsigned short*)(halo.points + index / 2u) + index % 2u;
  parts[0] = half_bits(point.x);
  parts[2] = half_bits(point.y);
  parts[4] = half_bits(point.z);
  parts[6] = half_bits(fma(0.5f * reach, reach, halo.tiling.slack));
}

/* The threads that fill one row together. */
#define CREW (GROUP_SIZE < 32 ? GROUP_SIZE : 32u)

FUNCTION void fill_halo(Halo halo, GLOBAL const u32* cell_starts, GLOBAL const Anchor* anchors,
                        GLOBAL u32* slots) {
  for (u32 number = MEMBER / CREW; number < halo.ny * halo.nz; number += GROUP_SIZE / CREW) {
    const HaloRow row = halo.rows[number];
    const i32 length = (i32)(row.end - row.begin);
#pragma unroll 1
    for (u32 k = MEMBER % CREW; k < row.atoms; k += CREW) {
      const i32 place = row.first_slot + (i32)k;
      const i32 laps = place < 0 ? -1 : place >= length ? 1 : 0;
      const u32 slot = row.begin + (u32)(place - laps * length);
      store_point(halo, row, row.first_index + k, laps, anchors[slot]);
      slots[row.first_index + k] = slot;
    }
#pragma unroll 1
    for (u32 cell = MEMBER % CREW; cell <= halo.nx; cell += CREW) {
      const i32 before = atoms_before(cell_starts, halo.grid.x, row, halo.x + (i32)cell);
      halo.starts[number * (halo.nx + 1u) + cell] =
          (unsigned short)(row.first_index + (u32)(before - row.first_slot));
    }
  }
  group_barrier();
}
