/* The tiled list's build. A thread for each atom of a tile tests the points in the rows of cells
   around it, and keeps the results as bit masks. It then turns those into entries, at the same pace
   as its neighbours, so that their stores fall together. */

#include "gpu/halo.h"

/* A word is a mask of up to 20 consecutive points, above the 12-bit index of the last of them. */
#define MASK_BITS 20u
#define INDEX_BITS 12u
#define MOST_WORDS 125u

/* The cells of the halo that are within reach of an atom of the tile. */
FUNCTION CellSpan halo_span(CellAxis axis, i32 first_cell, u32 fraction) {
  const i64 place = (i64)place_in_lap(axis, fraction);
  const i64 reach = (i64)((u64)axis.reach * axis.cells);
  const i32 low = (i32)((place - reach) >> 32);
  const CellSpan span = {(u32)(low - first_cell), (u32)((i32)((place + reach) >> 32) - low) + 1u};
  return span;
}

/* A bit for each of `count` points that is near q, with the last point in the lowest. */
FUNCTION u32 points_near(uint4 q, LOCAL const uint4* points, u32 count) {
  u32 mask = 0u;
#pragma unroll
  for (u32 first = 0u; first < MASK_BITS; first += 4u) {
    if (first >= count) break;
#pragma unroll
    for (u32 k = 0u; k < 2u; ++k) {
      const u32 excess = half_excess(points[first / 2u + k], q);
      mask = shifted_in(shifted_in(mask, excess << 16), excess);
    }
  }
  return mask >> ((0u - count) % 4u);
}

typedef struct Finds {
  u32 words, atoms;
} Finds;

FUNCTION Finds search_halo(Halo halo, Position position, u32 self, u32* words) {
  LOCAL const unsigned short* own =
      (LOCAL const unsigned short*)(halo.points + self / 2u) + self % 2u;
  const uint4 q =
      make_uint4(own[0] * 0x10001u, own[2] * 0x10001u, own[4] * 0x10001u, own[6] * 0x10001u);
  const CellSpan x = halo_span(halo.grid.x, halo.x, position.x);
  const CellSpan y = halo_span(halo.grid.y, halo.y, position.y);
  const CellSpan z = halo_span(halo.grid.z, halo.z, position.z);

  Finds finds = {0u, 0u};
  for (u32 k = z.first; k < z.first + z.count; ++k) {
    LOCAL const unsigned short* starts =
        halo.starts + (k * halo.ny + y.first) * (halo.nx + 1u) + x.first;
#pragma unroll 1
    for (u32 j = 0u; j < y.count; ++j, starts += halo.nx + 1u) {
      const u32 begin = starts[0];
      const u32 end = starts[x.count];
      /* Points come in twos, so the first of a range may be one too early. */
      u32 skipped = begin % 2u;
#pragma unroll 1
      for (u32 first = begin - skipped; first < end; first += MASK_BITS, skipped = 0u) {
        const u32 count = min(end - first, MASK_BITS);
        const u32 last = first + count - 1u;
        u32 mask =
            points_near(q, halo.points + first / 2u, count) & ((1u << (count - skipped)) - 1u);
        if (last - self < count) mask &= ~(1u << (last - self));
        if (mask != 0u) words[min(finds.words++, MOST_WORDS)] = mask << INDEX_BITS | last;
        finds.atoms += bits_set(mask);
      }
    }
  }
  return finds;
}

FUNCTION void write_entries(GLOBAL uint2* row, u32* words, Finds finds, u32 self) {
  for (u32 k = 0u; k < 3u; ++k) words[finds.words + k] = 1u << INDEX_BITS | self;
  u32 word = 0u;
#pragma unroll 1
  for (u32 written = 0u; written < finds.atoms; written += 4u, row += 32u) {
    u32 index[4];
#pragma unroll
    for (u32 k = 0u; k < 4u; ++k) {
      if (word < 1u << INDEX_BITS) word = *words++;
      const u32 bit = highest_bit(word);
      index[k] = word % (1u << INDEX_BITS) + INDEX_BITS - bit;
      word ^= 1u << bit;
    }
    *row = make_uint2((index[0] + (index[1] << 16)) * 16u, (index[2] + (index[3] << 16)) * 16u);
  }
}

STARTS_EARLY(build_tiles)
GROUP_KERNEL void build_tiles(BUILD_TILES_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  SHARED u32 scan_space[GROUP_SIZE];
  await_earlier_launches();
  GLOBAL Replica* replica = replicas + REPLICA;
  const Halo halo = halo_of(replica, GROUP, room, scratch);
  if (GROUP >= halo.tiling.x.tiles * halo.tiling.y.tiles * halo.tiling.z.tiles) return;

  Tile tile = count_halo(halo, replica, cell_starts, scan_space);
#ifdef TRIMMED
  /* The room for candidates grows in proportion to that for the halo. PoCL 5 crashes on a kernel
     whose barriers here depend on a condition, so a tile that is not trimmed trims nothing. */
  const bool fitting = tile.halo_atoms <= room.candidates;
  const float excess = (float)tile.halo_atoms / (float)room.candidates * 1.001f;
  const u32 kept = trim_halo(halo, fitting && tile.atoms > 0u ? tile.halo_atoms : 0u,
                             replica->most_allowance, anchors, scan_space);
  tile.halo_atoms = fitting ? kept : (u32)(excess * (float)room.halo_atoms) + 1u;
#endif
  if (tile.atoms > 0u && tile.halo_atoms > room.halo_atoms) {
    if (MEMBER == 0u) ask_for_room(replica, &replica->flags.largest_halo, tile.halo_atoms, elapsed);
    tile.atoms = 0u;
  }
  const u64 number = (u64)REPLICA * room.tiles + GROUP;
  if (MEMBER == 0u) tiles[number] = tile;
  if (tile.atoms == 0u) return;
  fill_halo(halo, cell_starts, anchors, halo_slots + number * room.halo_atoms);

  for (u32 atom = MEMBER; atom < tile.atoms; atom += GROUP_SIZE) {
    const u32 row_number = find_row(halo, atom);
    const HaloRow row = halo.rows[row_number];
    const u32 self =
        halo.starts[row_number * (halo.nx + 1u) + halo.tiling.x.margin] + atom - row.first_atom;
    const u32 slot =
        cell_starts[row.first_cell + (u32)halo.x + halo.tiling.x.margin] + atom - row.first_atom;

    u32 words[MOST_WORDS + 3u];
    const Anchor anchor = anchors[slot];
    const Position position = {anchor.x, anchor.y, anchor.z, 0u};
    Finds finds = {0u, 0u};
    if (in_brick(replica->region, position)) finds = search_halo(halo, position, self, words);
    if (finds.words > MOST_WORDS) {
      ask_for_room(replica, &replica->flags.largest_halo, NEVER, elapsed);
      finds.words = finds.atoms = 0u;
    }
    finds.atoms =
        kept_length(replica, &replica->flags.longest_list, finds.atoms, room.capacity, elapsed);
    write_entries((GLOBAL uint2*)list + tile_row_offset(room, REPLICA, tile.first_row + atom),
                  words, finds, self);
    const TileRow stored = {slot, finds.atoms << 16 | self * 16u};
    rows[(u64)REPLICA * room.rows + tile.first_row + atom] = stored;
  }
}
