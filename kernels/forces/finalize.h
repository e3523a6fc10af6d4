/* What becomes of an atom's sums, whichever kernel has added them. */

/* Energy and virial count each pair in full, so totals over all atoms are twice the true ones. */
typedef struct WideSum {
  Force force;
  LongSum energy;
  TensorSum virial;
  u32 out_of_range, capped;
  LongSum coulomb; /* a part of the energy */
} WideSum;

FUNCTION WideSum empty_wide_sum(void) {
  const WideSum sum = {{0, 0, 0}, empty_sum(), empty_tensor(), 0u, 0u, empty_sum()};
  return sum;
}

/* The limit is higher with CAP_FORCES or WIDE_FORCES among the actions. NaN is never within it. */
FUNCTION bool within_force_limit(Vector f, u32 actions) {
  const float limit = actions & CAP_FORCES    ? CAPPED_FORCE_LIMIT
                      : actions & WIDE_FORCES ? WIDE_FORCE_LIMIT
                                              : FORCE_LIMIT;
  return magnitude(f.x) < limit && magnitude(f.y) < limit && magnitude(f.z) < limit;
}

FUNCTION Vector capped_components(Vector f) {
  const Vector cut = {capped_force(f.x), capped_force(f.y), capped_force(f.z)};
  return cut;
}

FUNCTION Force rounded_force(Vector f) {
  const Force force = {round_to_i64(f.x), round_to_i64(f.y), round_to_i64(f.z)};
  return force;
}

FUNCTION Force force_sum(Force a, Force b) {
  const Force sum = {a.x + b.x, a.y + b.y, a.z + b.z};
  return sum;
}

FUNCTION Force negated_force(Force force) {
  const Force opposite = {-force.x, -force.y, -force.z};
  return opposite;
}

/* Where other items add too. */
FUNCTION void add_force(GLOBAL Force* sum, Force force) {
  accumulate(&sum->x, force.x);
  accumulate(&sum->y, force.y);
  accumulate(&sum->z, force.z);
}

FUNCTION void check_range(GLOBAL Replica* replica, WideSum sum, GLOBAL const FinePosition* atom,
                          u32 elapsed) {
  if (sum.capped) atomic_raise(&replica->flags.last_capped, elapsed + 1u);
  if (!sum.out_of_range) return;
  report_fault(replica, FAULT_PAIR_FORCE, atom->id, elapsed);
}

/* Stores an atom's force or, in a fused launch, moves the atom by it. */
FUNCTION void apply_force(MOTION_PARAMETERS, ForcePass pass, u32 replica_number, u32 slot,
                          Position self, Force force) {
  if (!(pass.actions & ALL_PAIRS))
    check_displacement(replicas + replica_number, self, references[slot], pass.elapsed);
  if (pass.actions & ADD_FORCE) force = force_sum(force, forces[slot]);
  if (pass.actions & BEGIN_STEP) {
    move_atom(MOTION_ARGUMENTS, replica_number, slot, self, force, FINISH_STEP | BEGIN_STEP,
              pass.elapsed);
  } else {
    forces[slot] = force;
  }
}

/* The end of a pass over pairs. `self` is what the pass has read of the atom. */
FUNCTION void finalize_sum(MOTION_PARAMETERS, ENTRY_PARAMETERS, u32 replica_number, u32 slot,
                           Position self, Force sum) {
  if (SUMS_A_SCALAR(pass.form)) {
    finalize_scalar(ENTRY_ARGUMENTS, replicas + replica_number, references, slot, self, sum.x);
    return;
  }
  if (READS_SITES(pass.form)) self.species = positions[slot].species;
  apply_force(MOTION_ARGUMENTS, pass, replica_number, slot, self, sum);
}

FUNCTION WideSum with_embedding(WideSum sum, ENTRY_PARAMETERS, u32 slot) {
  if (READS_SITES(pass.form)) sum.energy = plus_term(sum.energy, embeddings[slot]);
  return sum;
}

/* Each entry of the force field adds its share to an atom's, in their order. */
FUNCTION void store_share(GLOBAL float* address, ForcePass pass, LongSum sum) {
  /* Balanced words, so that a small negative sum is no difference of two large floats. */
  const i64 low = (i32)(u32)sum.low;
  const i64 high = sum.high + ((sum.low - low) >> 32);
  const float share = fma((float)high, 0x1p32f, (float)low);
  *address = pass.actions & ADD_FORCE ? *address + share : share;
}

/* Gives an atom a force of zero, for the launches that add to it. */
FUNCTION void clear_force(MOTION_PARAMETERS, ForcePass pass, GLOBAL float* energies,
                          u32 replica_number, u32 slot, Position self) {
  const Force none = {0, 0, 0};
  pass.actions &= ~(u32)BEGIN_STEP;
  apply_force(MOTION_ARGUMENTS, pass, replica_number, slot, self, none);
  if (pass.actions & TALLY_SHARES) store_share(energies + slot, pass, empty_sum());
}

FUNCTION void store_virial(GLOBAL BoxMatrix* address, ForcePass pass, TensorSum sum) {
  store_share(&address->xx, pass, sum.xx);
  store_share(&address->yy, pass, sum.yy);
  store_share(&address->zz, pass, sum.zz);
  store_share(&address->xy, pass, sum.xy);
  store_share(&address->xz, pass, sum.xz);
  store_share(&address->yz, pass, sum.yz);
}

/* Moves the charges' part from the entry of the pass to their own. */
FUNCTION void accumulate_coulomb(GLOBAL i64* stripes, ForcePass pass, u32 replica_number, u32 slot,
                                 LongSum part) {
  if (!READS_CHARGES(pass.form)) return;
  const u32 first = replica_number * pass.total_count + TOTAL_ENERGY;
  part = carried(part);
  const LongSum negated = {-part.high, -part.low};
  add_to_shared_total(stripes, first + pass.coulomb_entry, slot, part);
  add_to_shared_total(stripes, first + pass.entry, slot, negated);
}

FUNCTION void accumulate_tally(GLOBAL i64* stripes, ForcePass pass, u32 replica_number, u32 slot,
                               WideSum sum) {
  const u32 totals = replica_number * pass.total_count;
  add_to_shared_total(stripes, totals + TOTAL_ENERGY + pass.entry, slot, sum.energy);
  accumulate_coulomb(stripes, pass, replica_number, slot, sum.coulomb);
  add_to_tensor(stripes, totals + TOTAL_VIRIAL, slot, sum.virial);
}

FUNCTION void store_tally(TALLY_PARAMETERS, ForcePass pass, u32 slot, WideSum sum) {
  store_share(energies + slot, pass, sum.energy);
  if (pass.actions & TALLY_STRESS) store_virial(virials + slot, pass, sum.virial);
}

FUNCTION void finalize_tally(TALLY_PARAMETERS, ForcePass pass, u32 replica_number, u32 slot,
                             WideSum sum) {
  accumulate_tally(stripes, pass, replica_number, slot, sum);
  store_tally(TALLY_ARGUMENTS, pass, slot, sum);
}
