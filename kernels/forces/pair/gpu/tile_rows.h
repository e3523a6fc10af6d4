/* What the kernels over the tiled list share. A group copies its tile's halo to local memory, and
   gathers from there. It takes as many of the tile's atoms at a time as it has threads, and cuts
   their rows into shares. */

#include "neighbor/gpu/shares.h"

/* Entries come from device memory, which takes longer than a turn. */
#define TURNS_AHEAD 4
#define MOST_SHARES 32u

FUNCTION bool sits_out(Tile tile, u32 actions) {
  return tile.atoms == 0u || (actions & (tile.bordering ? INNER_TILES : BORDER_TILES)) != 0u;
}

/* A share is every so-manyth group of four entries. */
FUNCTION u32 shares_for(u32 atoms) {
  return THREADS_PER_ATOM == 1 ? 1u : min(even_shares(atoms, THREADS_PER_ATOM), MOST_SHARES);
}

/* Starts what a thread's first share needs on its way, to arrive while the halo is staged. */
FUNCTION void fetch_first_row(TILE_FORCES_PARAMETERS, Tile tile) {
  const u32 atoms = min(tile.atoms, (u32)GROUP_SIZE), shares = shares_for(atoms);
  if (MEMBER >= atoms * shares) return;
  const u32 share = THREADS_PER_ATOM > 1 ? MEMBER / atoms : 0u;
  const u32 number = tile.first_row + MEMBER - share * atoms;
  GLOBAL const uint2* entries = (GLOBAL const uint2*)list + tile_row_offset(room, REPLICA, number);
  fetch_ahead(rows + (u64)REPLICA * room.rows + number);
#pragma unroll
  for (u32 turn = 0u; turn < TURNS_AHEAD; ++turn) {
    const u32 group = share + turn * shares;
    if (4u * group < room.capacity) fetch_ahead(entries + group * 32u);
  }
}

FUNCTION void stage_halo(TILE_FORCES_PARAMETERS, Tile tile, LOCAL uint4* halo) {
  GLOBAL const u32* slots = halo_slots + ((u64)REPLICA * room.tiles + GROUP) * room.halo_atoms;
  GLOBAL const uint4* all = (GLOBAL const uint4*)atoms_for(pass.form, positions, sites);
  const u32 last = tile.halo_atoms - 1u;
  /* Four loads at a time, so that their latencies overlap. */
  for (u32 first = MEMBER; first <= last; first += 4u * GROUP_SIZE) {
    uint4 atoms[4];
#pragma unroll
    for (u32 k = 0u; k < 4u; ++k) {
      GLOBAL const uint4* atom = all + slots[min(first + k * GROUP_SIZE, last)];
#ifdef MANY_STEPS
      atoms[k] = *atom;
#else
      atoms[k] = load_cached(atom);
#endif
    }
#pragma unroll
    for (u32 k = 0u; k < 4u; ++k) {
      if (first + k * GROUP_SIZE <= last) halo[first + k * GROUP_SIZE] = atoms[k];
    }
  }
  group_barrier();
}

FUNCTION Position halo_atom(LOCAL const uint4* halo, u32 offset) {
  return position_from(*(LOCAL const uint4*)((LOCAL const char*)halo + offset));
}

FUNCTION u32 nth_offset(uint2 four, u32 n) {
  return (n < 2u ? four.x : four.y) >> (n % 2u * 16u) & 0xffffu;
}

typedef struct Row {
  u32 slot, length;
  Position self;
  GLOBAL const uint2* entries;
} Row;

FUNCTION Row row_of(TILE_FORCES_PARAMETERS, LOCAL const uint4* halo, u32 number) {
  const TileRow stored = rows[(u64)REPLICA * room.rows + number];
  const Row row = {stored.slot, stored.length_and_offset >> 16,
                   halo_atom(halo, stored.length_and_offset & 0xffffu),
                   (GLOBAL const uint2*)list + tile_row_offset(room, REPLICA, number)};
  return row;
}

FUNCTION WideSum wide_sum_of_share(TILE_FORCES_PARAMETERS, LOCAL const uint4* halo, Row row,
                                   u32 share, u32 shares, bool tally) {
  WideSum sum = empty_wide_sum();
#pragma unroll 1
  for (u32 entry = 4u * share; entry < row.length;
       entry += entry % 4u < 3u ? 1u : 4u * shares - 3u) {
    const Position other = halo_atom(halo, nth_offset(row.entries[entry / 4u * 32u], entry % 4u));
    sum = plus_wide_pair(sum, replicas + REPLICA, pass, table, row.self, other, tally);
  }
  check_range(replicas + REPLICA, sum, fine_positions + row.slot, pass.elapsed);
  return sum;
}

FUNCTION void finalize_row(TILE_FORCES_PARAMETERS, LOCAL const uint4* halo, Row row,
                           NarrowSum sum) {
  Force force = {(i32)sum.x, (i32)sum.y, (i32)sum.z};
  if (!narrow_sum_is_exact(pass, sum.magnitudes))
    force = wide_sum_of_share(TILE_FORCES_ARGUMENTS, halo, row, 0u, 1u, false).force;
  finalize_sum(MOTION_ARGUMENTS, ENTRY_ARGUMENTS, REPLICA, row.slot, row.self, force);
}

/* Shares meet in local memory, in four words for each atom. The last counts their magnitudes, in
   units of which so many make the narrow bound, rounded up. */
#define BOUND_UNITS 0x1p20f

FUNCTION void clear_sum(LOCAL u32* sums) {
#pragma unroll
  for (u32 word = 0u; word < 4u; ++word) sums[word * GROUP_SIZE + MEMBER] = 0u;
}

FUNCTION void add_share(LOCAL u32* sums, ForcePass pass, u32 atom, NarrowSum share) {
  const float part = choose(narrow_sum_is_exact(pass, share.magnitudes),
                            share.magnitudes * reciprocal(pass.narrow_bound), 1.0f);
  atomic_add_local(sums + atom, share.x);
  atomic_add_local(sums + GROUP_SIZE + atom, share.y);
  atomic_add_local(sums + 2u * GROUP_SIZE + atom, share.z);
  atomic_add_local(sums + 3u * GROUP_SIZE + atom, (u32)(part * BOUND_UNITS) + 1u);
}

FUNCTION NarrowSum take_sum(LOCAL u32* sums, ForcePass pass) {
  const NarrowSum sum = {
      sums[MEMBER], sums[GROUP_SIZE + MEMBER], sums[2u * GROUP_SIZE + MEMBER],
      (float)sums[3u * GROUP_SIZE + MEMBER] * (pass.narrow_bound * (1.0f / BOUND_UNITS))};
  clear_sum(sums);
  return sum;
}
