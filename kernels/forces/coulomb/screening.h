/* Coulomb's law less a smooth function, which is what Ewald's sum, the reaction field and the
   damped shifted force all come to within the cutoff. The factors are the two charges. */

FUNCTION GLOBAL const Screening* screening_of(PairForm form, GLOBAL const Cubic* table) {
  return (GLOBAL const Screening*)((GLOBAL const PairRow*)table + form.species * form.species);
}

/* SCREENING gives a number of the Screening that `screening` points to, and POLYNOMIAL a
   polynomial. Where the host defines the whole of it, they are literals, and need no registers. */
#ifdef KNOWN_SCREENING
CONSTANT_DATA const Screening known_screening = KNOWN_SCREENING;
#define SCREENING(member) (known_screening.member)
#define POLYNOMIAL(member) (known_screening.member)

/* Compilers unroll a loop whole only if its bounds are constant before it is inlined. */
FUNCTION float polynomial_value(CONSTANT const float* coefficients, u32 terms, float x) {
  float sum = coefficients[terms - 1u];
  UNROLLED
  for (u32 n = MOST_SCREENING_TERMS - 1u; n > 0u; --n) {
    if (n < terms) sum = fma(sum, x, coefficients[n - 1u]);
  }
  return sum;
}
#else
#define SCREENING(member) load_fixed(&screening->member)
#define POLYNOMIAL(member) (screening->member)

FUNCTION real polynomial_value(GLOBAL const float* coefficients, u32 terms, real x) {
  real sum = R(load_fixed(coefficients + terms - 1u));
  UNROLLED
  for (u32 n = terms - 1u; n > 0u; --n) sum = fma(sum, x, R(load_fixed(coefficients + n - 1u)));
  return sum;
}
#endif

/* Per product of the charges. An excluded pair has only its negative. */
FUNCTION PairTerm screened_part(PairForm form, GLOBAL const Screening* screening, real r2,
                                real inv_r) {
  const real x = fma(r2, R(SCREENING(scale)), R(-1.0f));
  PairTerm term;
  term.energy = polynomial_value(POLYNOMIAL(energy), form.terms + 1u, x);
  term.force_over_r = polynomial_value(POLYNOMIAL(force), form.terms, x);
  if (form.linear) {
    term.energy = fnma(R(SCREENING(linear)), r2 * inv_r, term.energy);
    term.force_over_r = fma(R(SCREENING(linear)), inv_r, term.force_over_r);
  }
  return term;
}

/* Per product of the charges. */
FUNCTION PairTerm screened_coulomb(PairForm form, real r2, real inv_r2, PairCoefficients c) {
  GLOBAL const Screening* screening = screening_of(form, c.cubics);
  const real inv_r = square_root(inv_r2);
  PairTerm term = screened_part(form, screening, r2, inv_r);
  term.energy = fms(R(SCREENING(strength)), inv_r, term.energy);
  term.force_over_r = fms(R(SCREENING(strength)), inv_r * inv_r2, term.force_over_r);
  return term;
}

FUNCTION real coulomb_energy(PairForm form, real r2, real inv_r2, PairCoefficients c) {
  return c.own_factor * c.other_factor * screened_coulomb(form, r2, inv_r2, c).energy;
}

/* Of a pair that has no Lennard-Jones term. */
FUNCTION PairTerm bare_charge_term(PairForm form, real r2, real inv_r2, PairCoefficients c) {
  PairTerm term = {
      coulomb_energy(form, r2, inv_r2, c),
      c.own_factor * c.other_factor * screened_coulomb(form, r2, inv_r2, c).force_over_r};
  return term;
}

FUNCTION PairTerm plus_coulomb(PairTerm term, PairForm form, real r2, real inv_r2,
                               PairCoefficients c) {
  term.energy = term.energy + coulomb_energy(form, r2, inv_r2, c);
  term.force_over_r = fma(c.own_factor * c.other_factor,
                          screened_coulomb(form, r2, inv_r2, c).force_over_r, term.force_over_r);
  return term;
}

/* Most of a charge's force comes from well within the cutoff, so the cutoff is too loose a bound on
   r for a narrow sum. This is at least 2 knee r, for any knee. */
FUNCTION real narrow_weight(GLOBAL const Screening* screening, real r2) {
  return r2 + R(SCREENING(knee2));
}
