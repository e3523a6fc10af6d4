/* The ordinary case of plus_excluded, for some atoms, with a pair in each lane: there is no tally,
   and every partner is at hand, is within the cutoff and gives a force that fits 32 bits. Otherwise
   it changes nothing and returns false. */
HWY_NOINLINE static bool try_excluded_pairs(COULOMB_PARAMETERS, u32 replica_number,
                                            const u32* slots, u32 count) {
  const Replica& replica = replicas[replica_number];
  if (!pass.excluding || pass.actions & TALLY) return false;
  constexpr u32 most_pairs = 1024;
  u32 own[most_pairs + lane_count], others[most_pairs + lane_count];
  u32 pairs = 0;
  /* Ids lie anywhere. These loads wait side by side, and those below would wait in turn. */
  for (u32 atom = 0; atom < count; ++atom) {
    const u32 id = fine_positions[slots[atom]].id;
    __builtin_prefetch(exclusions + id);
    __builtin_prefetch(slots_by_id + replica.first_slot + id);
  }
  bool at_hand = true;
  for (u32 atom = 0; atom < count; ++atom) {
    const u32 slot = slots[atom], id = fine_positions[slot].id;
    const u32* offsets = scalar::excluded_offsets(exclusions, id);
    if (pairs + offsets[0] > most_pairs) return false;
    for (u32 n = offsets[0]; n > 0; --n, ++pairs) {
      own[pairs] = slot;
      others[pairs] = slots_by_id[replica.first_slot + id + offsets[n]];
      at_hand &= others[pairs] != NEVER;
    }
  }
  if (!at_hand) return false;
  std::fill_n(own + pairs, lane_count, slots[0]);
  std::fill_n(others + pairs, lane_count, slots[0]);

  const Screening* screening = screening_of(pass.form, reinterpret_cast<const Cubic*>(table));
  const integer charge_bits = every_lane(scalar::factor_bits(pass.form));
  alignas(64) i32 quanta[3][most_pairs];
  for (u32 first = 0; first < pairs; first += lane_count) {
    Records self = gather_records([&](u32 lane) { return positions + own[first + lane]; });
    Records other = gather_records([&](u32 lane) { return positions + others[first + lane]; });
    Vector d = separation(replica.box, 1u, self, other);
    const real r2 = apart(norm2(d));
    const real product =
        negative(to_real(hn::And(self.w, charge_bits)) * to_real(hn::And(other.w, charge_bits)));
    Vector force = times(
        product * screened_part(pass.form, screening, r2, square_root(reciprocal(r2))).force_over_r,
        d);
    if (!all_of(both(r2 < R(screening->cutoff2), norm2(force) < R(0x1p60f)))) return false;
    hn::Store(round_to_i32(force.x), Integers(), quanta[0] + first);
    hn::Store(round_to_i32(force.y), Integers(), quanta[1] + first);
    hn::Store(round_to_i32(force.z), Integers(), quanta[2] + first);
  }
  for (u32 n = 0; n < pairs; ++n)
    forces[own[n]] = scalar::force_sum(forces[own[n]], {quanta[0][n], quanta[1][n], quanta[2][n]});
  return true;
}
