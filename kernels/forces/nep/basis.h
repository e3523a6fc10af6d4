/* NEP's radial basis: Chebyshev's polynomials of 2 (r / R - 1)^2 - 1, times a cosine that ends at
   the cutoff R. Their recurrence holds for the products too. `slopes` is written if `with_slopes`.
 */
FUNCTION void nep_basis(real r, float inverse_cutoff, u32 count, real* values, bool with_slopes,
                        real* slopes) {
  const real left = greater(fnma(r, R(inverse_cutoff), R(1.0f)), R(0.0f));
  const real twice = fms(R(4.0f) * left, left, R(2.0f));
  const real twice_slope = R(-8.0f * inverse_cutoff) * left;
  Curve now = cosine_fall(left, inverse_cutoff), before = now;
  UNROLLED
  for (u32 k = 0u; k < count; ++k) {
    values[k] = now.value;
    if (with_slopes) slopes[k] = now.slope;
    Curve next;
    if (k == 0u) {
      next.value = R(0.5f) * twice * now.value;
      next.slope = R(0.5f) * fma(twice, now.slope, twice_slope * now.value);
    } else {
      next.value = fms(twice, now.value, before.value);
      next.slope = fma(twice, now.slope, fms(twice_slope, now.value, before.slope));
    }
    before = now;
    now = next;
  }
}
