/* Summing the pair forces on one atom. Each component of each term is rounded to whole quanta and
   added as an integer, so every order of the neighbours gives the same sum. */

FUNCTION PairCoefficients coefficients_of(PairForm form, GLOBAL const PairRow* table, PairRow row,
                                          Position self, Position other) {
  const PairCoefficients c = {
      row.cutoff2,
      {row.potential[0], row.potential[1], row.potential[2]},
      {row.truncation[0], row.truncation[1], row.truncation[2], row.truncation[3]},
      (GLOBAL const Cubic*)table,
      factor_of(form, self),
      factor_of(form, other)};
  return c;
}

/* Hot kernels sum in 32 bits, and beside that the magnitudes of force_over_r. Those, times the
   cutoff, bound every term and the total. The host sets narrow_bound so that a sum under it, which
   NaN is not, proves that nothing overflowed. Densities are their own magnitudes, and
   charges weigh theirs by narrow_weight. */
FUNCTION bool narrow_sum_is_exact(ForcePass pass, float magnitudes) {
  return magnitudes < pass.narrow_bound;
}

/* The definition of a pair's share, which every hot kernel must reproduce, and falls back on. */
FUNCTION WideSum plus_wide_pair(WideSum sum, GLOBAL const Replica* replica, ForcePass pass,
                                GLOBAL const PairRow* table, Position self, Position other,
                                bool tally) {
  const PairForm form = pass.form;
  GLOBAL const PairRow* row =
      table + (self.species & kind_mask(form)) * form.species + (other.species & kind_mask(form));
  const Vector d = separation(replica->box, form.tilted, self, other);
  const float r2 = norm2(d);
  if (!(r2 < row->cutoff2) || (form.tilted != SKEWED && half_a_box_apart(self, other))) return sum;

  const PairCoefficients c = coefficients_of(form, table, *row, self, other);
  if (SUMS_A_SCALAR(form)) {
    const float scalar = scalar_term(r2, c);
    sum.force.x += round_to_i64(choose(magnitude(scalar) < 0x1p50f, scalar, 0x1p50f));
    return sum;
  }
  /* A part with no coefficients is nothing at any distance, so hot kernels may leave it out. */
  const bool bare = READS_CHARGES(form) && c.potential[0] == 0.0f && c.potential[1] == 0.0f;
  if (bare && c.own_factor * c.other_factor == 0.0f) return sum;
  PairTerm term = bare ? bare_charge_term(form, r2, reciprocal(r2), c) : pair_term(form, r2, c);
  if (pass.actions & CAP_FORCES) {
    const float uncapped = term.force_over_r;
    term.force_over_r = capped(uncapped, r2);
    if (term.force_over_r != uncapped) sum.capped = 1u;
  }
  const Vector f = {term.force_over_r * d.x, term.force_over_r * d.y, term.force_over_r * d.z};
  if (!((r2 > 0.0f || form.potential == POTENTIAL_SOFT) && within_force_limit(f, pass.actions))) {
    sum.out_of_range = 1u;
    return sum;
  }
  sum.force = force_sum(sum.force, rounded_force(f));
  if (tally) {
    sum.energy = plus_term(sum.energy, term.energy * replica->energy_scale);
    if (READS_CHARGES(form)) {
      sum.coulomb = plus_term(sum.coulomb,
                              coulomb_energy(form, r2, reciprocal(r2), c) * replica->energy_scale);
    }
    sum.virial = plus_outer_product(sum.virial, term.force_over_r * replica->energy_scale, d);
  }
  return sum;
}

FUNCTION bool is_excluded_pair(GLOBAL const FinePosition* fine_positions, ENTRY_PARAMETERS,
                               u32 slot, u32 other) {
  return pass.excluding &&
         is_excluded(exclusions, fine_positions[slot].id, fine_positions[other].id);
}

/* Over an atom's row of the list, or over all pairs. */
FUNCTION WideSum wide_pair_sum(PAIR_FORCES_PARAMETERS, u32 replica_number, u32 atom, bool tally) {
  GLOBAL Replica* replica = replicas + replica_number;
  const u32 slot = replica->first_slot + atom;
  GLOBAL const Position* atoms = atoms_for(pass.form, positions, sites);
  const Position self = atoms[slot];
  const bool listed = !(pass.actions & ALL_PAIRS);
  const u64 row = row_offset(pass.part, replica_number, atom - pass.part.first_atom, LIST_SLICE);
  const u32 count = listed ? lengths[slot] : replica->atoms;

  WideSum sum = empty_wide_sum();
  for (u32 entry = 0u; entry < count; ++entry) {
    const u32 neighbor =
        listed ? list[row + entry_offset(entry, LIST_SLICE)] : replica->first_slot + entry;
    if (neighbor != slot &&
        (listed || !is_excluded_pair(fine_positions, ENTRY_ARGUMENTS, slot, neighbor)))
      sum = plus_wide_pair(sum, replica, pass, table, self, atoms[neighbor], tally);
  }
  check_range(replica, sum, fine_positions + slot, pass.elapsed);
  return sum;
}

typedef struct NarrowSum {
  u32 x, y, z; /* signed, but free to wrap on the way */
  float magnitudes;
} NarrowSum;

/* The end of every hot kernel. */
FUNCTION void finalize_narrow_sum(PAIR_FORCES_PARAMETERS, u32 replica_number, u32 atom,
                                  NarrowSum sum) {
  Force force = {(i32)sum.x, (i32)sum.y, (i32)sum.z};
  if (!narrow_sum_is_exact(pass, sum.magnitudes)) {
    force = wide_pair_sum(PAIR_FORCES_ARGUMENTS, replica_number, atom, false).force;
  }
  const u32 slot = replicas[replica_number].first_slot + atom;
  finalize_sum(MOTION_ARGUMENTS, ENTRY_ARGUMENTS, replica_number, slot, positions[slot], force);
}
