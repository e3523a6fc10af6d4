/* A new potential registers here. */
FUNCTION PairTerm untruncated_term(PairForm form, real r2, real inv_r2, PairCoefficients c) {
  switch (form.potential) {
    case POTENTIAL_MORSE:
      return morse(r2, c);
    case POTENTIAL_BUCKINGHAM:
      return buckingham(r2, inv_r2, c);
    case POTENTIAL_YUKAWA:
      return yukawa(r2, inv_r2, c);
    case POTENTIAL_SOFT:
      return soft(r2, c);
    case POTENTIAL_TABLE:
      return tabulated(r2, c);
    case POTENTIAL_EMBEDDED:
      return embedded_pair(form.species, r2, c);
    default:
      return lennard_jones(inv_r2, c);
  }
}

/* The term of a pair that is inside its cutoff. */
FUNCTION PairTerm pair_term_from(PairForm form, real r2, real inv_r2, PairCoefficients c) {
  if (form.potential == POTENTIAL_LENNARD_JONES && form.truncation == TRUNCATION_FORCE_SWITCH) {
    return force_switched_lennard_jones(r2, inv_r2, c);
  }
  PairTerm term = untruncated_term(form, r2, inv_r2, c);
  switch (form.truncation) {
    case TRUNCATION_SHIFT:
      return shifted(term, c);
    case TRUNCATION_FORCE_SHIFT:
      return force_shifted(term, r2, inv_r2, c);
    case TRUNCATION_SWITCH:
      return switched(term, r2, c);
    default:
      return term;
  }
}

FUNCTION PairTerm pair_term(PairForm form, real r2, PairCoefficients c) {
  return pair_term_from(form, r2, reciprocal(r2), c);
}
