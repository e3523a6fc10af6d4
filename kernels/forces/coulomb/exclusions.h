/* The rest of an atom's electrostatics, after the pairs: what its excluded partners and it itself
   lack of the screening, and its share of the mesh. */

/* Past the cutoff, the mesh alone reaches. It gives erf(alpha r) / r. */
FUNCTION PairTerm smooth_part(GLOBAL const Screening* screening, MeshShape mesh, float r2,
                              float inv_r) {
  PairTerm term = {0.0f, 0.0f};
  if (mesh.points == 0u) return term;
  const float alpha = 3.14159265f * square_root(reciprocal(mesh.damping));
  const float x = alpha * r2 * inv_r;
  term.energy = screening->strength * (1.0f - complementary_error(x)) * inv_r;
  term.force_over_r = fnma(1.12837917f * alpha * screening->strength,
                           without_creep(exponential(-x * x)), term.energy) *
                      inv_r * inv_r;
  return term;
}

FUNCTION PairTerm excluded_term(PairForm form, GLOBAL const Screening* screening, MeshShape mesh,
                                Position self, Position other, Vector d) {
  const float r2 = apart(norm2(d));
  const float inv_r = square_root(reciprocal(r2));
  const PairTerm part = r2 < screening->cutoff2 ? screened_part(form, screening, r2, inv_r)
                                                : smooth_part(screening, mesh, r2, inv_r);
  const float product = -(charge_of(self, factor_bits(form)) * charge_of(other, factor_bits(form)));
  const PairTerm term = {product * part.energy, product * part.force_over_r};
  return term;
}

/* `tally` is a literal, so that a step without it has no code for energies. */
FUNCTION WideSum plus_excluded(WideSum sum, COULOMB_PARAMETERS, u32 replica_number, u32 slot,
                               bool tally) {
  GLOBAL Replica* replica = replicas + replica_number;
  GLOBAL const Screening* screening = screening_of(pass.form, (GLOBAL const Cubic*)table);
  const Position self = positions[slot];
  const u32 id = fine_positions[slot].id;
  const float scale = replica->energy_scale;
  GLOBAL const u32* offsets = pass.excluding ? excluded_offsets(exclusions, id) : exclusions;
  for (u32 n = pass.excluding ? offsets[0] : 0u; n > 0u; --n) {
    const u32 partner = slots_by_id[replica->first_slot + id + offsets[n]];
    if (partner == NEVER) {
      ask_for_wider_halo(replica, pass.elapsed);
      break;
    }
    const Position other = positions[partner];
    const Vector d = separation(replica->box, 1u, self, other);
    const PairTerm part = excluded_term(pass.form, screening, mesh, self, other, d);
    const Vector force = times(part.force_over_r, d);
    if (!within_force_limit(force, 0u)) sum.out_of_range = 1u;
    if (!sum.out_of_range) sum.force = force_sum(sum.force, rounded_force(force));
    if (!tally) continue;
    sum.energy = plus_term(sum.energy, part.energy * scale);
    sum.virial = plus_outer_product(sum.virial, part.force_over_r * scale, d);
  }
  if (!tally) return sum;
  const float own = screened_part(pass.form, screening, 0.0f, 0.0f).energy;
  const float charge = charge_of(self, factor_bits(pass.form));
  sum.energy = plus_term(sum.energy, -(charge * charge) * own * scale);
  return sum;
}

/* `sum` has the mesh's share. The atom is no ghost. */
FUNCTION void finalize_coulomb(COULOMB_PARAMETERS, u32 replica_number, u32 slot, WideSum sum) {
  GLOBAL Replica* replica = replicas + replica_number;
  sum = pass.actions & TALLY ? plus_excluded(sum, COULOMB_ARGUMENTS, replica_number, slot, true)
                             : plus_excluded(sum, COULOMB_ARGUMENTS, replica_number, slot, false);
  if (pass.actions & BESIDE_LAST) {
    add_force(forces + slot, sum.force);
  } else {
    forces[slot] = force_sum(sum.force, forces[slot]);
  }
  check_range(replica, sum, fine_positions + slot, pass.elapsed);
  if (!(pass.actions & TALLY)) return;
  pass.entry = pass.coulomb_entry;
  pass.form.potential = POTENTIAL_LENNARD_JONES; /* All of this energy is that entry's. */
  finalize_tally(TALLY_ARGUMENTS, pass, replica_number, slot, sum);
}

/* The host may define the length of the screening's polynomial, so that its loop unrolls. */
FUNCTION ForcePass with_known_terms(ForcePass pass) {
#ifdef SCREENING_TERMS
  pass.form.terms = SCREENING_TERMS;
#endif
  return pass;
}
