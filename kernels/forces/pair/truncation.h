/* Ways to end any pair potential at its cutoff r_c. */

/* u(r) - u(r_c). The coefficient is u(r_c). */
FUNCTION PairTerm shifted(PairTerm term, PairCoefficients c) {
  term.energy = term.energy - c.truncation[0];
  return term;
}

/* u(r) - u(r_c) + (r - r_c) f(r_c). The coefficients are u(r_c), f(r_c) and r_c. */
FUNCTION PairTerm force_shifted(PairTerm term, real r2, real inv_r2, PairCoefficients c) {
  const real inv_r = square_root(inv_r2);
  term.energy =
      fma(fms(r2, inv_r, c.truncation[2]), c.truncation[1], term.energy - c.truncation[0]);
  term.force_over_r = fnma(c.truncation[1], inv_r, term.force_over_r);
  return term;
}

/* CHARMM's switch: u(r) s^2 (3 - 2 s) beyond r_on, with s = (r_c^2 - r^2) / (r_c^2 - r_on^2).
   The coefficient is 1 / (r_c^2 - r_on^2). */
FUNCTION PairTerm switched(PairTerm term, real r2, PairCoefficients c) {
  const real unbounded = (c.cutoff2 - r2) * c.truncation[0];
  const real s = choose(unbounded < R(1.0f), unbounded, R(1.0f));
  const real factor = s * s * fnma(R(2.0f), s, R(3.0f));
  const real slope_over_r = R(12.0f) * c.truncation[0] * s * (R(1.0f) - s);
  term.force_over_r = fma(term.energy, slope_over_r, term.force_over_r * factor);
  term.energy = term.energy * factor;
  return term;
}

/* OpenMM's and GROMACS's switch: u(r) (1 - 10 x^3 + 15 x^4 - 6 x^5) beyond r_on, with
   x = (r - r_on) / (r_c - r_on). The coefficients are r_on and 1 / (r_c - r_on). */
FUNCTION PairTerm potential_switched(PairTerm term, real r2, real inv_r2, PairCoefficients c) {
  const real inv_r = square_root(inv_r2);
  const real unbounded = fms(r2, inv_r, c.truncation[0]) * c.truncation[1];
  const real x = choose(unbounded > R(0.0f), unbounded, R(0.0f));
  const real factor = fnma(x * x * x, fma(x, fms(R(6.0f), x, R(15.0f)), R(10.0f)), R(1.0f));
  const real bump = x * (R(1.0f) - x);
  const real slope_over_r = R(30.0f) * c.truncation[1] * bump * bump * inv_r;
  term.force_over_r = fma(term.energy, slope_over_r, term.force_over_r * factor);
  term.energy = term.energy * factor;
  return term;
}
