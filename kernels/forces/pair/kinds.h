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

/* The number of atoms that an atom does not interact with, and then how far their ids lie from its
   own. Atoms that are alike in that share one such list, so the table has a word for each atom and
   little more. */
FUNCTION GLOBAL const u32* excluded_offsets(GLOBAL const u32* exclusions, u32 id) {
  return exclusions + exclusions[id];
}

FUNCTION bool is_excluded(GLOBAL const u32* exclusions, u32 id, u32 other) {
  GLOBAL const u32* offsets = excluded_offsets(exclusions, id);
  for (u32 n = offsets[0]; n > 0u; --n) {
    if (id + offsets[n] == other) return true;
  }
  return false;
}
