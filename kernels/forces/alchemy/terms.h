/* The bonded terms and the 1-4 pairs that change. */

FUNCTION void find_links(ALCHEMY_PARAMETERS, u32 replica_number, u32 number, Vector* links) {
  Position from = position_of_named(NAMED_ARGUMENTS, replica_number, terms[number].names[0]);
  UNROLLED
  for (u32 n = 0u; n < MOST_TERM_ATOMS - 1u; ++n) {
    const Position to =
        position_of_named(NAMED_ARGUMENTS, replica_number, terms[number].names[n + 1u]);
    links[n] = separation(replicas[replica_number].box, 1u, to, from);
    from = to;
  }
}

FUNCTION MixedPair one_four_pair(ALCHEMY_PARAMETERS, u32 number, u32 window, Vector link) {
  GLOBAL const PerturbedTerm* term = terms + number;
  const PerturbedPair pair = {least_apart(norm2(link)),
                              {term->rows[0], term->rows[1]},
                              {term->products[0], term->products[1]},
                              TRUNCATION_NONE};
  return mixed_pair(form, &pair, windows[window]);
}

FUNCTION ChainTerm term_in_window(ALCHEMY_PARAMETERS, u32 number, u32 window, const Vector* links) {
  const u32 kind = terms[number].kind;
  if (kind != BONDED_LENNARD_JONES)
    return chain_term(kind, atoms_of_kind(kind), mixed_terms[window * form.terms + number].own,
                      links);
  const MixedPair pair = one_four_pair(ALCHEMY_ARGUMENTS, number, window, links[0]);
  const Vector none = {0.0f, 0.0f, 0.0f};
  const ChainTerm term = {
      {times(-pair.force_over_r, links[0]), none, none, none}, pair.energy, false};
  return term;
}

FUNCTION void add_term_forces(ALCHEMY_PARAMETERS, u32 replica_number, u32 number) {
  GLOBAL const u32* names = terms[number].names;
  const u32 count = atoms_of_kind(terms[number].kind);
  Vector links[MOST_TERM_ATOMS - 1u];
  find_links(ALCHEMY_ARGUMENTS, replica_number, number, links);
  const ChainTerm term =
      term_in_window(ALCHEMY_ARGUMENTS, number, own_windows[replica_number], links);
  TallyParts parts = parts_with_energy(term.energy);
  UNROLLED
  for (u32 n = 0u; n < MOST_TERM_ATOMS - 1u; ++n) {
    if (n + 1u >= count) break;
    const Force pull =
        checked_force(replicas + replica_number, pass, term.gradients[n], named[names[0]]);
    push_named(NAMED_ARGUMENTS, replica_number, names[n], pull);
    push_named(NAMED_ARGUMENTS, replica_number, names[n + 1u], negated_force(pull));
    parts = plus_virial(parts, links[n], term.gradients[n]);
  }
  if (!(pass.actions & TALLY)) return;
  add_parts_to_totals(NAMED_ARGUMENTS, replica_number, number, parts);
  for (u32 n = 0u; n < count; ++n)
    share_with_named(NAMED_ARGUMENTS, replica_number, names[n], parts, reciprocal((float)count));
}

/* Sets a window's quantities. */
FUNCTION void compare_term(ALCHEMY_PARAMETERS, u32 replica_number, u32 number, u32 window,
                           float* quantities) {
  const u32 kind = terms[number].kind, own = own_windows[replica_number];
  Vector links[MOST_TERM_ATOMS - 1u];
  find_links(ALCHEMY_ARGUMENTS, replica_number, number, links);
  if (kind == BONDED_LENNARD_JONES) {
    const MixedPair there = one_four_pair(ALCHEMY_ARGUMENTS, number, window, links[0]);
    quantities[WINDOW_ENERGY] =
        there.energy - one_four_pair(ALCHEMY_ARGUMENTS, number, own, links[0]).energy;
    quantities[SLOPE_COUL] = there.coul;
    quantities[SLOPE_VDW] = there.vdw;
    return;
  }
  GLOBAL const MixedTerm* there = mixed_terms + window * form.terms + number;
  float found[5];
  ROLLED
  for (u32 n = 0u; n < 5u; ++n) {
    GLOBAL const float* values = n == 0u   ? there->own
                                 : n == 1u ? there->stiffer
                                 : n == 2u ? there->ahead
                                 : n == 3u ? there->behind
                                           : mixed_terms[own * form.terms + number].own;
    found[n] = chain_term(kind, atoms_of_kind(kind), values, links).energy;
  }
  quantities[WINDOW_ENERGY] = found[0] - found[4];
  quantities[SLOPE_BONDED] = fma(there->weight, found[2] - found[3], found[1]);
}
