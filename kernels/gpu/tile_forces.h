/* Pair forces over the tiled list. A group copies its tile's halo to local memory, and gathers from
   there. The group is THREADS_PER_ATOM teams, which each take a share of every row. */

#include "gpu/narrow_pair.h"

#define TEAM_SIZE (GROUP_SIZE / THREADS_PER_ATOM)

/* From one of a thread's groups of four entries to its next. */
#define TURN (THREADS_PER_ATOM * 32u)
/* Entries come from device memory, which takes longer than a turn. */
#define TURNS_AHEAD 4

/* Starts what a thread's first atom needs on its way, to arrive while the halo is staged. */
FUNCTION void fetch_first_row(TILE_FORCES_PARAMETERS, Tile tile, u32 atom, u32 team) {
  if (atom >= tile.atoms) return;
  GLOBAL const uint2* entries =
      (GLOBAL const uint2*)list + tile_row_offset(room, REPLICA, tile.first_row + atom);
  fetch_ahead(rows + (u64)REPLICA * room.rows + tile.first_row + atom);
#pragma unroll
  for (u32 turn = 0u; turn < TURNS_AHEAD; ++turn) {
    const u32 group = team + turn * THREADS_PER_ATOM;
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
      atoms[k] = load_cached(all + slots[min(first + k * GROUP_SIZE, last)]);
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

/* The first `count` of four entries. The others name the atom itself. */
FUNCTION NarrowSum plus_four_in_halo(NarrowSum sum, RowContext context, LOCAL const uint4* halo,
                                     uint2 four, u32 count) {
#pragma unroll
  for (u32 n = 0u; n < 4u; ++n)
    sum = plus_pair(sum, context, halo_atom(halo, nth_offset(four, n)), n == 0u || n < count);
  return sum;
}

FUNCTION NarrowSum share_of_row(RowContext context, LOCAL const uint4* halo, Row row, u32 team) {
  NarrowSum sum = {0u, 0u, 0u, 0.0f};
  i32 left = (i32)row.length - (i32)(4u * team);
  if (left <= 0) return sum;
  GLOBAL const uint2* next = row.entries + team * 32u;
  uint2 four = load_streamed_pair(next);
#pragma unroll 1
  for (; left > 4 * THREADS_PER_ATOM; left -= 4 * THREADS_PER_ATOM) {
    if (left > 4 * THREADS_PER_ATOM * TURNS_AHEAD) fetch_ahead(next + TURN * TURNS_AHEAD);
    next += TURN;
    const uint2 coming = load_streamed_pair(next);
    sum = plus_four_in_halo(sum, context, halo, four, 4u);
    four = coming;
  }
  return plus_four_in_halo(sum, context, halo, four, (u32)left);
}

FUNCTION WideSum wide_sum_of_row(TILE_FORCES_PARAMETERS, LOCAL const uint4* halo, Row row,
                                 bool tally) {
  WideSum sum = empty_wide_sum();
#pragma unroll 1
  for (u32 entry = 0u; entry < row.length; ++entry) {
    const Position other = halo_atom(halo, nth_offset(row.entries[entry / 4u * 32u], entry % 4u));
    sum = plus_wide_pair(sum, replicas + REPLICA, pass, table, row.self, other, tally);
  }
  check_range(replicas + REPLICA, sum, fine_positions + row.slot, pass.elapsed);
  return sum;
}

STARTS_EARLY(tile_forces)
GROUP_KERNEL void tile_forces(TILE_FORCES_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  await_earlier_launches();
  pass = specialized(pass);
  const Tile tile = tiles[REPLICA * room.tiles + GROUP];
  if (tile.atoms == 0u) return;
  const u32 team = THREADS_PER_ATOM > 1 ? MEMBER / TEAM_SIZE : 0u;
  fetch_first_row(TILE_FORCES_ARGUMENTS, tile, MEMBER % TEAM_SIZE, team);
  stage_halo(TILE_FORCES_ARGUMENTS, tile, scratch);

  for (u32 first = 0u; first < tile.atoms; first += TEAM_SIZE) {
    const u32 atom = first + MEMBER % TEAM_SIZE;
    const Row row =
        row_of(TILE_FORCES_ARGUMENTS, scratch, tile.first_row + min(atom, tile.atoms - 1u));
    if (team == 0u && pass.form.potential != POTENTIAL_DENSITY) {
      fetch_ahead(anchors + row.slot);
      fetch_ahead(velocities + row.slot);
      fetch_ahead(fine_positions + row.slot);
    }
    NarrowSum sum = {0u, 0u, 0u, 0.0f};
    if (atom < tile.atoms)
      sum = share_of_row(context_of(pass.form, replicas + REPLICA, table, row.self), scratch, row,
                         team);

#if THREADS_PER_ATOM > 1
    LOCAL NarrowSum* shares = (LOCAL NarrowSum*)(scratch + room.halo_atoms);
    if (first > 0u) group_barrier();
    if (team > 0u) shares[MEMBER - TEAM_SIZE] = sum;
    group_barrier();
    for (u32 other = 0u; team == 0u && other < THREADS_PER_ATOM - 1u; ++other)
      sum = merged(sum, shares[MEMBER + other * TEAM_SIZE]);
#endif

    if (team == 0u && atom < tile.atoms) {
      Force force = {(i32)sum.x, (i32)sum.y, (i32)sum.z};
      if (!narrow_sum_is_exact(pass, sum.magnitudes))
        force = wide_sum_of_row(TILE_FORCES_ARGUMENTS, scratch, row, false).force;
      deliver_sum(MOTION_ARGUMENTS, ENTRY_ARGUMENTS, REPLICA, row.slot, row.self, force);
    }
  }
}

#include "gpu/tile_tally.h"
