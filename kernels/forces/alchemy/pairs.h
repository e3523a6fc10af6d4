/* The pairs of any atom with the perturbed ones. There are few of those, so there is no list. */

/* An atom that this rank owns, and how many of the perturbed atoms it takes as its partners. */
typedef struct Partner {
  Position position;
  PerturbedAtom atom;
  u32 role, partners;
} Partner;

FUNCTION Partner partner_in(ALCHEMY_PARAMETERS, u32 slot) {
  Partner own;
  own.position = positions[slot];
  const u32 id = fine_positions[slot].id;
  const float charge = charge_of(own.position, ~form.species_mask);
  const PerturbedAtom plain = {
      id, NEVER, own.position.species & form.species_mask, NEVER, {charge, charge}};
  own.role = roles[id];
  own.atom = own.role < form.atoms ? atoms[own.role] : plain;
  own.partners = own.role < form.atoms ? own.role : form.atoms;
  return own;
}

/* A pair, with the parts that are linear in lambda or do not depend on it. */
typedef struct WholePair {
  Vector d; /* toward the perturbed atom */
  PerturbedPair soft;
  float products[2];  /* of the charges alone */
  PairTerm screening; /* per product */
  PairTerm fixed;
} WholePair;

/* Returns false if the pair has no energy. Without `charged`, the charges must have no weight. */
FUNCTION bool find_pair(ALCHEMY_PARAMETERS, u32 replica_number, const Partner* own, u32 number,
                        bool charged, WholePair* pair) {
  const PerturbedAtom other = atoms[number];
  pair->d = nearest_separation(replicas[replica_number].box,
                               position_of_named(NAMED_ARGUMENTS, replica_number, other.name),
                               own->position);
  const float r2 = least_apart(norm2(pair->d));
  if (own->role == PLAIN_ATOM && !(r2 < form.reach2)) return false;
  const bool excluded =
      own->role != PLAIN_ATOM && form.excluding && is_excluded(exclusions, other.id, own->atom.id);
  const bool within = own->atom.molecule != NEVER && own->atom.molecule == other.molecule;
  const bool near = form.charged && charged && r2 < screening->cutoff2;
  const PairTerm none = {0.0f, 0.0f};
  const PairRow no_row = {0.0f, {0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f, 0.0f}};
  const u32 index = other.species * form.species + own->atom.species;

  pair->soft.r2 = r2;
  pair->soft.truncation = pass.form.truncation;
  UNROLLED
  for (u32 state = 0u; state < 2u; ++state) {
    const bool soft = !excluded && !within;
    pair->products[state] = own->atom.charges[state] * other.charges[state];
    pair->soft.products[state] = soft && near ? screening->strength * pair->products[state] : 0.0f;
    pair->soft.rows[state] = soft ? rows[state * form.species * form.species + index] : no_row;
  }
  const float inv_r = square_root(reciprocal(r2));
  pair->screening = near                 ? screened_part(pass.form, screening, r2, inv_r)
                    : excluded || within ? smooth_part(screening, mesh, r2, inv_r)
                                         : none;
  pair->fixed = none;
  if (within && !excluded) {
    const PairTerm core = lennard_jones_of(rows[index], TRUNCATION_NONE, r2);
    pair->fixed = bare_charges(screening->strength * pair->products[0], r2);
    pair->fixed.energy += core.energy;
    pair->fixed.force_over_r += core.force_over_r;
  }
  return true;
}

FUNCTION float mixed_value(float a, float b, float lambda) {
  return fma(lambda, b, (1.0f - lambda) * a);
}

/* Without the fixed part. */
FUNCTION MixedPair screened_pair(AlchemyForm form, const WholePair* pair, Lambdas lambdas) {
  MixedPair sum = mixed_pair(form, &pair->soft, lambdas);
  const float product = mixed_value(pair->products[0], pair->products[1], lambdas.coul);
  sum.energy = fnma(product, pair->screening.energy, sum.energy);
  sum.force_over_r = fnma(product, pair->screening.force_over_r, sum.force_over_r);
  sum.coul = fma(pair->products[0] - pair->products[1], pair->screening.energy, sum.coul);
  return sum;
}

/* Takes every `stride`-th partner, from `first` on. A tally needs all at once. */
FUNCTION void add_pair_forces(ALCHEMY_PARAMETERS, u32 replica_number, u32 slot, u32 first,
                              u32 stride) {
  GLOBAL Replica* replica = replicas + replica_number;
  const Partner own = partner_in(ALCHEMY_ARGUMENTS, slot);
  const Lambdas lambdas = windows[own_windows[replica_number]];
  Force sum = {0, 0, 0};
  TallyParts total = parts_with_energy(0.0f);
  ROLLED
  for (u32 number = first; number < own.partners; number += stride) {
    WholePair pair;
    const bool charged = (lambdas.coul < 1.0f && atoms[number].charges[0] != 0.0f) ||
                         (lambdas.coul > 0.0f && atoms[number].charges[1] != 0.0f);
    if (!find_pair(ALCHEMY_ARGUMENTS, replica_number, &own, number, charged, &pair)) continue;
    const MixedPair term = screened_pair(form, &pair, lambdas);
    const Vector gradient = times(-(term.force_over_r + pair.fixed.force_over_r), pair.d);
    const Force pull = checked_force(replica, pass, gradient, atoms[number].id);
    if ((pull.x | pull.y | pull.z) != 0)
      push_named(NAMED_ARGUMENTS, replica_number, atoms[number].name, negated_force(pull));
    sum = force_sum(sum, pull);
    if (!(pass.actions & TALLY)) continue;
    const TallyParts parts =
        plus_virial(parts_with_energy(term.energy + pair.fixed.energy), pair.d, gradient);
    share_with_named(NAMED_ARGUMENTS, replica_number, atoms[number].name, parts, 0.5f);
    UNROLLED
    for (u32 part = 0u; part < TALLY_PARTS; ++part) total.at[part] += parts.at[part];
  }
  if ((sum.x | sum.y | sum.z) != 0) add_force(forces + slot, sum);
  if (pass.actions & TALLY) add_parts_to_totals(NAMED_ARGUMENTS, replica_number, slot, total);
  if (pass.actions & TALLY_SHARES)
    add_shares(TALLY_ARGUMENTS, pass.actions, slot, total, replica->energy_scale);
}

/* Adds to a window's quantities. */
FUNCTION void compare_pairs(ALCHEMY_PARAMETERS, u32 replica_number, u32 slot, u32 window,
                            float* quantities) {
  const Partner own = partner_in(ALCHEMY_ARGUMENTS, slot);
  ROLLED
  for (u32 number = 0u; number < own.partners; ++number) {
    WholePair pair;
    if (!find_pair(ALCHEMY_ARGUMENTS, replica_number, &own, number, true, &pair)) continue;
    const MixedPair there = screened_pair(form, &pair, windows[window]);
    quantities[WINDOW_ENERGY] +=
        there.energy - screened_pair(form, &pair, windows[own_windows[replica_number]]).energy;
    quantities[SLOPE_COUL] += there.coul;
    quantities[SLOPE_VDW] += there.vdw;
  }
}
