/* Summing the pair forces on one atom. Each component of each term is rounded to whole quanta and
   added as an integer, so every order of the neighbours gives the same sum. */

FUNCTION PairCoefficients coefficients_of(PairRow row) {
  const PairCoefficients c = {
      row.cutoff2,
      {row.potential[0], row.potential[1], row.potential[2]},
      {row.truncation[0], row.truncation[1], row.truncation[2], row.truncation[3]}};
  return c;
}

/* Hot kernels sum in 32 bits, and beside that the magnitudes of force_over_r. Those, times the
   cutoff, bound every term and the total. The host sets narrow_bound so that a sum under it, which
   NaN is not, proves that nothing overflowed. */
FUNCTION bool narrow_sum_is_exact(PairPass pass, float magnitudes) {
  return magnitudes < pass.narrow_bound;
}

/* Energy and virial count each pair in full, so totals over all atoms are twice the true ones. */
typedef struct WideSum {
  Force force;
  LongSum energy;
  TensorSum virial;
  u32 out_of_range;
} WideSum;

FUNCTION WideSum empty_wide_sum(void) {
  const WideSum sum = {{0, 0, 0}, empty_sum(), empty_tensor(), 0u};
  return sum;
}

/* The definition of a pair's share, which every hot kernel must reproduce, and falls back on. */
FUNCTION WideSum plus_wide_pair(WideSum sum, GLOBAL const Replica* replica, PairForm form,
                                GLOBAL const PairRow* table, Position self, Position other,
                                bool tally) {
  GLOBAL const PairRow* row = table + self.species * form.species + other.species;
  const Vector d = separation(replica->box, form.tilted, self, other);
  const float r2 = norm2(d);
  if (!(r2 < row->cutoff2) || half_a_box_apart(self, other)) return sum;

  const PairTerm term = pair_term(form, r2, coefficients_of(*row));
  const Vector f = {term.force_over_r * d.x, term.force_over_r * d.y, term.force_over_r * d.z};
  if (!(r2 > 0.0f && magnitude(f.x) < FORCE_LIMIT && magnitude(f.y) < FORCE_LIMIT &&
        magnitude(f.z) < FORCE_LIMIT)) {
    sum.out_of_range = 1u;
    return sum;
  }
  sum.force.x += round_to_i64(f.x);
  sum.force.y += round_to_i64(f.y);
  sum.force.z += round_to_i64(f.z);
  if (tally) {
    sum.energy = plus_term(sum.energy, term.energy * replica->energy_scale);
    sum.virial = plus_outer_product(sum.virial, term.force_over_r * replica->energy_scale, d);
  }
  return sum;
}

FUNCTION void check_range(GLOBAL Replica* replica, WideSum sum, GLOBAL const FinePosition* atom,
                          u32 elapsed) {
  if (!sum.out_of_range) return;
  atomic_lower(&replica->flags.fault_at, elapsed);
  atomic_lower(&replica->flags.crowded_atom, atom->id);
}

/* Over an atom's row of the list, or over all pairs. */
FUNCTION WideSum wide_pair_sum(PAIR_FORCES_PARAMETERS, u32 replica_number, u32 atom, bool tally) {
  GLOBAL Replica* replica = replicas + replica_number;
  const u32 slot = replica->first_slot + atom;
  const Position self = positions[slot];
  const bool listed = !(pass.actions & ALL_PAIRS);
  const u64 row = row_offset(pass.part, replica_number, atom - pass.part.first_atom, LIST_SLICE);
  const u32 count = listed ? lengths[slot] : replica->atoms;

  WideSum sum = empty_wide_sum();
  for (u32 entry = 0u; entry < count; ++entry) {
    const u32 neighbor =
        listed ? list[row + entry_offset(entry, LIST_SLICE)] : replica->first_slot + entry;
    if (neighbor != slot)
      sum = plus_wide_pair(sum, replica, pass.form, table, self, positions[neighbor], tally);
  }
  check_range(replica, sum, fine_positions + slot, pass.elapsed);
  return sum;
}

/* Stores an atom's force or, in a fused launch, moves the atom by it. */
FUNCTION void apply_force(MOTION_PARAMETERS, PairPass pass, u32 replica_number, u32 slot,
                          Position self, Force force) {
  if (!(pass.actions & ALL_PAIRS))
    check_displacement(replicas + replica_number, self, anchors[slot], pass.elapsed);
  if (pass.actions & ADD_FORCE) {
    force.x += forces[slot].x;
    force.y += forces[slot].y;
    force.z += forces[slot].z;
  }
  if (pass.actions & BEGIN_STEP) {
    move_atom(MOTION_ARGUMENTS, replica_number, slot, self, force, FINISH_STEP | BEGIN_STEP,
              pass.elapsed);
  } else {
    forces[slot] = force;
  }
}

FUNCTION void deliver_force(PAIR_FORCES_PARAMETERS, u32 replica_number, u32 atom, Force force) {
  const u32 slot = replicas[replica_number].first_slot + atom;
  apply_force(MOTION_ARGUMENTS, pass, replica_number, slot, positions[slot], force);
}

FUNCTION void store_energy(GLOBAL float* energies, PairPass pass, u32 slot, LongSum sum) {
  /* Balanced words, so that a small negative energy is no difference of two large floats. */
  const i64 low = (i32)(u32)sum.low;
  const i64 high = sum.high + ((sum.low - low) >> 32);
  const float energy = fma((float)high, 0x1p32f, (float)low);
  energies[slot] = pass.actions & ADD_FORCE ? energies[slot] + energy : energy;
}

FUNCTION void deliver_tally(TALLY_PARAMETERS, PairPass pass, u32 replica_number, u32 slot,
                            WideSum sum) {
  const u32 totals = replica_number * pass.total_count;
  add_to_total(stripes, totals + TOTAL_ENERGY + pass.entry, slot, sum.energy);
  add_to_tensor(stripes, totals + TOTAL_VIRIAL, slot, sum.virial);
  store_energy(energies, pass, slot, sum.energy);
}

typedef struct NarrowSum {
  u32 x, y, z; /* signed, but free to wrap on the way */
  float magnitudes;
} NarrowSum;

/* The end of every hot kernel. */
FUNCTION void deliver_narrow_sum(PAIR_FORCES_PARAMETERS, u32 replica_number, u32 atom,
                                 NarrowSum sum) {
  Force force = {(i32)sum.x, (i32)sum.y, (i32)sum.z};
  if (!narrow_sum_is_exact(pass, sum.magnitudes)) {
    force = wide_pair_sum(PAIR_FORCES_ARGUMENTS, replica_number, atom, false).force;
  }
  deliver_force(PAIR_FORCES_ARGUMENTS, replica_number, atom, force);
}
