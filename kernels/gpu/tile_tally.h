/* Forces, energy and virial over the tiled list. Sums have 64 bits, beside a bound that proves them
   exact. Otherwise the row is added again by the definition. */

typedef struct QuickTally {
  NarrowSum force;
  u64 energy, xx, yy, zz, xy, xz, yz; /* signed, but free to wrap on the way */
  float magnitudes;
} QuickTally;

FUNCTION QuickTally plus_tally(QuickTally sum, Pair pair, float scale) {
  const Vector d = pair.d;
  const float energy = pair.term.energy * scale;
  const float weight = pair.term.force_over_r * scale;
  sum.force = plus_force(sum.force, pair);
  sum.energy += (u64)round_to_i64(energy);
  sum.xx += (u64)round_to_i64(weight * d.x * d.x);
  sum.yy += (u64)round_to_i64(weight * d.y * d.y);
  sum.zz += (u64)round_to_i64(weight * d.z * d.z);
  sum.xy += (u64)round_to_i64(weight * d.x * d.y);
  sum.xz += (u64)round_to_i64(weight * d.x * d.z);
  sum.yz += (u64)round_to_i64(weight * d.y * d.z);
  sum.magnitudes = fma(magnitude(weight), pair.r2, sum.magnitudes + magnitude(energy));
  return sum;
}

FUNCTION LongSum widened(u64 sum) {
  const LongSum wide = {0, (i64)sum};
  return wide;
}

GROUP_KERNEL void tile_tally(TILE_FORCES_PARAMETERS, TALLY_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  pass = specialized(pass);
  pass.actions &= ~(u32)BEGIN_STEP;
  const Tile tile = tiles[REPLICA * room.tiles + GROUP];
  if (tile.atoms == 0u) return;
  stage_halo(TILE_FORCES_ARGUMENTS, tile, scratch);

  const float scale = replicas[REPLICA].energy_scale;
  for (u32 atom = MEMBER; atom < tile.atoms; atom += GROUP_SIZE) {
    const Row row = row_of(TILE_FORCES_ARGUMENTS, scratch, tile.first_row + atom);
    const RowContext context = context_of(pass.form, replicas + REPLICA, table, row.self);
    QuickTally quick = {{0u, 0u, 0u, 0.0f}, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0.0f};
    for (u32 first = 0u; first < row.length; first += 4u) {
      if (first + 4u * TURNS_AHEAD < row.length)
        fetch_ahead(row.entries + first * 8u + 32u * TURNS_AHEAD);
      const uint2 four = load_streamed_pair(row.entries + first * 8u);
#pragma unroll
      for (u32 n = 0u; n < 4u; ++n) {
        quick = plus_tally(
            quick,
            pair_with(context, halo_atom(scratch, nth_offset(four, n)), first + n < row.length),
            scale);
      }
    }

    WideSum sum = {{(i32)quick.force.x, (i32)quick.force.y, (i32)quick.force.z},
                   widened(quick.energy),
                   {widened(quick.xx), widened(quick.yy), widened(quick.zz), widened(quick.xy),
                    widened(quick.xz), widened(quick.yz)},
                   0u,
                   0u};
    if (!(narrow_sum_is_exact(pass, quick.force.magnitudes) && quick.magnitudes < 0x1p61f)) {
      sum = wide_sum_of_row(TILE_FORCES_ARGUMENTS, scratch, row, true);
    }
    apply_force(MOTION_ARGUMENTS, pass, REPLICA, row.slot, row.self, sum.force);
    deliver_tally(TALLY_ARGUMENTS, pass, REPLICA, row.slot,
                  with_embedding(sum, ENTRY_ARGUMENTS, row.slot));
  }
}
