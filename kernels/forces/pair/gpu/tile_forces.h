/* Pair forces over the tiled list. */

#include "forces/pair/gpu/narrow_pair.h"
#include "forces/pair/gpu/tile_rows.h"

/* The first `count` of four entries. The others name the atom itself. */
FUNCTION NarrowSum plus_four_in_halo(NarrowSum sum, RowContext context, LOCAL const uint4* halo,
                                     uint2 four, u32 count) {
#pragma unroll
  for (u32 n = 0u; n < 4u; ++n)
    sum = plus_pair(sum, context, halo_atom(halo, nth_offset(four, n)), n == 0u || n < count);
  return sum;
}

FUNCTION NarrowSum share_of_row(RowContext context, LOCAL const uint4* halo, Row row, u32 share,
                                u32 shares) {
  NarrowSum sum = {0u, 0u, 0u, 0.0f};
  i32 left = (i32)row.length - (i32)(4u * share);
  if (left <= 0) return sum;
  const i32 turn = (i32)(4u * shares);
  GLOBAL const uint2* next = row.entries + share * 32u;
  uint2 four = load_streamed_pair(next);
#if THREADS_PER_ATOM > 1
  /* The assembler moves a load to the end of its turn, and a device that needs shares has too few
     threads to hide the wait. So the load is for the turn after the next. */
  uint2 coming = four;
  next += shares * 32u;
  if (left > turn) coming = load_streamed_pair(next);
#pragma unroll 1
  for (; left > turn; left -= turn) {
    sum = plus_four_in_halo(sum, context, halo, four, 4u);
    four = coming;
    next += shares * 32u;
    if (left > 2 * turn) coming = load_streamed_pair(next);
  }
#else
#pragma unroll 1
  for (; left > turn; left -= turn) {
    if (left > turn * TURNS_AHEAD) fetch_ahead(next + shares * (32u * TURNS_AHEAD));
    next += shares * 32u;
    const uint2 coming = load_streamed_pair(next);
    sum = plus_four_in_halo(sum, context, halo, four, 4u);
    four = coming;
  }
#endif
  return plus_four_in_halo(sum, context, halo, four, (u32)left);
}

FUNCTION void add_shares(TILE_FORCES_PARAMETERS, LOCAL const uint4* halo, LOCAL u32* sums,
                         u32 first_row, u32 atoms) {
  const u32 shares = shares_for(atoms);
#pragma unroll 1
  for (u32 item = MEMBER; item < atoms * shares; item += GROUP_SIZE) {
    const u32 share = item / atoms, atom = item - share * atoms;
    const Row row = row_of(TILE_FORCES_ARGUMENTS, halo, first_row + atom);
    add_share(sums, pass, atom,
              share_of_row(context_of(pass.form, replicas + REPLICA, table, row.self), halo, row,
                           share, shares));
  }
}

FUNCTION void sum_tile(TILE_FORCES_PARAMETERS, LOCAL uint4* scratch) {
  const Tile tile = tiles[REPLICA * room.tiles + GROUP];
  if (sits_out(tile, pass.actions)) return;
  pass = specialized(pass);
  fetch_first_row(TILE_FORCES_ARGUMENTS, tile);
#if THREADS_PER_ATOM > 1
  LOCAL u32* sums = (LOCAL u32*)(scratch + room.halo_atoms);
  clear_sum(sums);
#endif
  stage_halo(TILE_FORCES_ARGUMENTS, tile, scratch);

  for (u32 first = 0u; first < tile.atoms; first += GROUP_SIZE) {
    const u32 atoms = min(tile.atoms - first, (u32)GROUP_SIZE);
    const u32 number = tile.first_row + first + min(MEMBER, atoms - 1u);
    if (!SUMS_A_SCALAR(pass.form) && MEMBER < atoms) {
      const u32 slot = rows[(u64)REPLICA * room.rows + number].slot;
      fetch_ahead(references + slot);
      fetch_ahead(velocities + slot);
      fetch_ahead(fine_positions + slot);
    }
#if THREADS_PER_ATOM > 1
    if (first > 0u) group_barrier();
    add_shares(TILE_FORCES_ARGUMENTS, scratch, sums, tile.first_row + first, atoms);
    group_barrier();
#endif
    if (MEMBER < atoms) {
      const Row row = row_of(TILE_FORCES_ARGUMENTS, scratch, number);
#if THREADS_PER_ATOM > 1
      const NarrowSum sum = take_sum(sums, pass);
#else
      const NarrowSum sum = share_of_row(context_of(pass.form, replicas + REPLICA, table, row.self),
                                         scratch, row, 0u, 1u);
#endif
      finalize_row(TILE_FORCES_ARGUMENTS, scratch, row, sum);
    }
  }
}

#ifdef MANY_STEPS
#include "forces/pair/gpu/tile_steps.h"
#else
STARTS_EARLY(tile_forces)
GROUP_KERNEL void tile_forces(TILE_FORCES_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  await_earlier_launches();
  sum_tile(TILE_FORCES_ARGUMENTS, scratch);
}

#include "forces/pair/gpu/tile_tally.h"
#endif
