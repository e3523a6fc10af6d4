/* What an atom's fourth word says, and which pairs are excluded. */

/* The fewest low bits that number so many. */
FUNCTION u32 mask_for(u32 count) {
  u32 mask = count - 1u;
  mask |= mask >> 1;
  mask |= mask >> 2;
  mask |= mask >> 4;
  return mask | mask >> 8;
}

/* The bits that choose an atom's rows of the table. */
FUNCTION u32 kind_mask(PairForm form) {
  return READS_SITES(form) || form.charged ? mask_for(form.species) : ~0u;
}

/* The others, which have an atom's charge or the factor of a site. */
FUNCTION u32 factor_bits(PairForm form) { return ~kind_mask(form); }

/* In 2^-30 of the largest charge. */
FUNCTION float charge_of(Position atom, u32 bits) { return (float)(i32)(atom.species & bits); }

FUNCTION float factor_of(PairForm form, Position atom) {
  return READS_CHARGES(form) ? charge_of(atom, factor_bits(form))
                             : float_from_bits(atom.species & factor_bits(form));
}

FUNCTION bool is_excluded(GLOBAL const u32* exclusions, u32 id, u32 other) {
  for (u32 n = exclusions[id]; n < exclusions[id + 1u]; ++n) {
    if (exclusions[n] == other) return true;
  }
  return false;
}
