/* The choice among the formulas. No switch has a default, so the compiler names a missing case. */

FUNCTION PairTerm untruncated_term(PairForm form, real r2, real inv_r2, PairCoefficients c) {
  switch ((enum PairPotentialKind)POTENTIAL_OF(form)) {
    case POTENTIAL_LENNARD_JONES:
    case POTENTIAL_CHARGED:
      return lennard_jones(inv_r2, c);
    case POTENTIAL_MORSE:
      return morse(r2, c);
    case POTENTIAL_BUCKINGHAM:
      return buckingham(r2, inv_r2, c);
    case POTENTIAL_YUKAWA:
      return yukawa(r2, inv_r2, c);
    case POTENTIAL_SOFT:
      return soft(r2, c);
    case POTENTIAL_ZBL:
      return zbl(r2, inv_r2, c);
    case POTENTIAL_TABLE:
      return tabulated(r2, c);
    case POTENTIAL_EMBEDDED:
      return embedded_pair(form.species, r2, c);
    case POTENTIAL_DENSITY:
      break; /* It has no force. */
  }
  const PairTerm none = {R(0.0f), R(0.0f)};
  return none;
}

/* The term of a pass that SUMS_A_SCALAR. */
FUNCTION real scalar_term(real r2, PairCoefficients c) {
  return electron_density(r2, c, c.potential[2]);
}

FUNCTION PairTerm truncated_term(PairForm form, real r2, real inv_r2, PairCoefficients c) {
  if (TRUNCATION_OF(form) == TRUNCATION_FORCE_SWITCH)
    return force_switched_lennard_jones(r2, inv_r2, c);
  PairTerm term = untruncated_term(form, r2, inv_r2, c);
  switch ((enum TruncationKind)TRUNCATION_OF(form)) {
    case TRUNCATION_SHIFT:
      return shifted(term, c);
    case TRUNCATION_FORCE_SHIFT:
      return force_shifted(term, r2, inv_r2, c);
    case TRUNCATION_SWITCH:
      return switched(term, r2, c);
    case TRUNCATION_POTENTIAL_SWITCH:
      return potential_switched(term, r2, inv_r2, c);
    case TRUNCATION_NONE:
    case TRUNCATION_FORCE_SWITCH:
      break;
  }
  return term;
}

/* The term of a pair that is inside its cutoff. */
FUNCTION PairTerm pair_term_from(PairForm form, real r2, real inv_r2, PairCoefficients c) {
  PairTerm term = truncated_term(form, r2, inv_r2, c);
  if (READS_CHARGES(form)) term = plus_coulomb(term, form, r2, inv_r2, c);
  return term;
}

FUNCTION PairTerm pair_term(PairForm form, real r2, PairCoefficients c) {
  return pair_term_from(form, r2, reciprocal(r2), c);
}
