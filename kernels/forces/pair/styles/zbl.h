/* The repulsion of two screened nuclei, A phi(r / a) / r, of Ziegler, Biersack and Littmark, The
   Stopping and Range of Ions in Solids (1985). */

/* Adds amplitude exp(-decay r) to a screening function phi. */
FUNCTION Curve plus_screening_term(Curve phi, real amplitude, real decay, real r) {
  const real term = amplitude * exponential(negative(decay) * r);
  Curve sum = {phi.value + term, fnma(decay, term, phi.slope)};
  return sum;
}

FUNCTION Curve over_distance(Curve phi, real inv_r) {
  const real value = phi.value * inv_r;
  Curve quotient = {value, (phi.slope - value) * inv_r};
  return quotient;
}

/* The universal form, with LAMMPS's switch. The coefficients are A, 1 / a and the distance s at
   which the switch begins. Those of the truncation add c0 + c1 t^3 + c2 t^4, where t is how far r
   is beyond s. */
FUNCTION Curve switched_zbl(real r, real inv_r, const real* potential, const real* truncation) {
  Curve phi = {R(0.0f), R(0.0f)};
  phi = plus_screening_term(phi, R(0.18175f), R(3.1998f) * potential[1], r);
  phi = plus_screening_term(phi, R(0.50986f), R(0.94229f) * potential[1], r);
  phi = plus_screening_term(phi, R(0.28022f), R(0.4029f) * potential[1], r);
  phi = plus_screening_term(phi, R(0.02817f), R(0.20162f) * potential[1], r);
  phi = over_distance(phi, inv_r);
  const real t = greater(r - potential[2], R(0.0f));
  const real cubic = truncation[1] * t * t, quartic = truncation[2] * t * t * t;
  Curve u = {fma(potential[0], phi.value, fma(cubic + quartic, t, truncation[0])),
             fma(potential[0], phi.slope, fma(R(3.0f), cubic, R(4.0f) * quartic))};
  return u;
}

FUNCTION PairTerm zbl(real r2, real inv_r2, PairCoefficients c) {
  const real r = square_root(r2);
  const real inv_r = r * inv_r2;
  Curve u = switched_zbl(r, inv_r, c.potential, c.truncation);
  PairTerm term = {u.value, negative(u.slope) * inv_r};
  return term;
}
