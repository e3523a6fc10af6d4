/* ln 2 in two parts. The first has 16 bits, so its product with an exponent is exact. */
#define LN2_HIGH 0.693145751953125f
#define LN2_LOW 1.42860677e-6f

/* Within 1 ulp. Zero below -87, where the result would turn subnormal; x above 88 counts as 88. */
FUNCTION real exponential(real x) {
  const real bounded = choose(x > R(-87.0f), choose(x < R(88.0f), x, R(88.0f)), R(-87.0f));
  const real biased = fma(bounded, R(1.44269502f), R(INDEX_BIAS));
  const real n = biased - R(INDEX_BIAS);
  const real r = fnma(n, R(LN2_LOW), fnma(n, R(LN2_HIGH), bounded));
  real series = fma(r, R(1.0f / 5040), R(1.0f / 720));
  series = fma(series, r, R(1.0f / 120));
  series = fma(series, r, R(1.0f / 24));
  series = fma(series, r, R(1.0f / 6));
  series = fma(series, r, R(0.5f));
  series = fma(fma(series, r, R(1.0f)), r, R(1.0f));
  return choose(x < R(-87.0f), R(0.0f), times_two_to_the(series, biased));
}
