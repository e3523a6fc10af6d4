/* Forces, energy and virial over the tiled list. Sums have 64 bits, beside a bound that proves them
   exact. Otherwise the row is added again by the definition. */

typedef struct QuickTally {
  NarrowSum force;
  u64 energy, xx, yy, zz, xy, xz, yz; /* signed, but free to wrap on the way */
  float magnitudes;
} QuickTally;

FUNCTION QuickTally plus_tally(QuickTally sum, Pair pair, float scale, bool whole) {
  const Vector d = pair.d;
  const float weight = pair.term.force_over_r * scale;
  sum.force = plus_force(sum.force, pair);
  sum.xx += (u64)round_to_i64(weight * d.x * d.x);
  sum.yy += (u64)round_to_i64(weight * d.y * d.y);
  sum.zz += (u64)round_to_i64(weight * d.z * d.z);
  sum.magnitudes = fma(magnitude(weight), pair.r2, sum.magnitudes);
  if (!whole) return sum;
  const float energy = pair.term.energy * scale;
  sum.energy += (u64)round_to_i64(energy);
  sum.xy += (u64)round_to_i64(weight * d.x * d.y);
  sum.xz += (u64)round_to_i64(weight * d.x * d.z);
  sum.yz += (u64)round_to_i64(weight * d.y * d.z);
  sum.magnitudes += magnitude(energy);
  return sum;
}

FUNCTION QuickTally tally_of_row(RowContext context, LOCAL const uint4* halo, Row row, float scale,
                                 bool whole) {
  QuickTally sum = {{0u, 0u, 0u, 0.0f}, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0.0f};
  for (u32 first = 0u; first < row.length; first += 4u) {
    if (first + 4u * TURNS_AHEAD < row.length)
      fetch_ahead(row.entries + first * 8u + 32u * TURNS_AHEAD);
    const uint2 four = load_streamed_pair(row.entries + first * 8u);
#pragma unroll
    for (u32 n = 0u; n < 4u; ++n) {
      const Position other = halo_atom(halo, nth_offset(four, n));
      sum = plus_tally(sum, pair_with(context, other, first + n < row.length), scale, whole);
    }
  }
  return sum;
}

FUNCTION LongSum widened(u64 sum) {
  const LongSum wide = {0, (i64)sum};
  return wide;
}

STARTS_EARLY(tile_tally)
GROUP_KERNEL void tile_tally(TILE_FORCES_PARAMETERS, TALLY_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  await_earlier_launches();
  const bool diagonal = (pass.actions & TALLY_DIAGONAL) != 0u;
  pass = specialized(pass);
  pass.actions &= ~(u32)BEGIN_STEP;
  const Tile tile = tiles[REPLICA * room.tiles + GROUP];
  if (tile.atoms == 0u) return;
  stage_halo(TILE_FORCES_ARGUMENTS, tile, scratch);

  const float scale = replicas[REPLICA].energy_scale;
  for (u32 atom = MEMBER; atom < tile.atoms; atom += GROUP_SIZE) {
    const Row row = row_of(TILE_FORCES_ARGUMENTS, scratch, tile.first_row + atom);
    const RowContext context = context_of(pass.form, replicas + REPLICA, table, row.self);
    const QuickTally quick = diagonal ? tally_of_row(context, scratch, row, scale, false)
                                      : tally_of_row(context, scratch, row, scale, true);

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
    if (diagonal) {
      const u32 first = REPLICA * pass.total_count + TOTAL_VIRIAL;
      add_to_total(stripes, first, row.slot, sum.virial.xx);
      add_to_total(stripes, first + 1u, row.slot, sum.virial.yy);
      add_to_total(stripes, first + 2u, row.slot, sum.virial.zz);
    } else {
      deliver_tally(TALLY_ARGUMENTS, pass, REPLICA, row.slot,
                    with_embedding(sum, ENTRY_ARGUMENTS, row.slot));
    }
  }
}
