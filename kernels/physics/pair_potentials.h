/* The term of a pair that is inside its cutoff. A new potential registers here. */
FUNCTION PairTerm pair_term(PairForm form, real r2, PairCoefficients c) {
  const real inv_r2 = reciprocal(r2);
  if (form.truncation == TRUNCATION_FORCE_SWITCH) {
    return force_switched_lennard_jones(r2, inv_r2, c);
  }
  const PairTerm term = lennard_jones(inv_r2, c);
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
