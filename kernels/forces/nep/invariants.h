/* The descriptors that one angular function's sums give, but for constant factors, which the host
   has put into the network. They are a sum of squares for each degree; for four bodies, the
   determinant of the tensor that the sums of degree 2 make up; and for five bodies, the square of
   the first. */

/* The cofactors of the sum of g (3 u u^T - 1), and its determinant. */
typedef struct Cofactors {
  real xx, yy, zz, xy, xz, yz, determinant;
} Cofactors;

FUNCTION Cofactors quadrupole_cofactors(const real* sums) {
  const real zz = sums[4], xz = sums[5], yz = sums[6], xy = R(1.5f) * sums[8];
  const real xx = fms(R(1.5f), sums[7], R(0.5f) * zz), yy = negative(xx + zz);
  Cofactors c = {fms(yy, zz, yz * yz),
                 fms(xx, zz, xz * xz),
                 fms(xx, yy, xy * xy),
                 fms(xz, yz, xy * zz),
                 fms(xy, yz, xz * yy),
                 fms(xy, xz, yz * xx),
                 R(0.0f)};
  c.determinant = fma(xx, c.xx, fma(xy, c.xy, xz * c.xz));
  return c;
}

FUNCTION real sum_of_squares(NEP_PARAMETERS, const real* sums, u32 l) {
  real total = R(0.0f);
  FOR_ORDERS(index, l, SIZE(degree)) {
    total = fma(R(number_at(norms, index)) * sums[index], sums[index], total);
  }
  return total;
}

FUNCTION void find_invariants(NEP_PARAMETERS, const real* sums, real* invariants) {
  UNROLLED
  for (u32 l = 1u; l <= SIZE(degree); ++l)
    invariants[l - 1u] = sum_of_squares(NEP_ARGUMENTS, sums, l);
  if (SIZE(four_body)) invariants[SIZE(degree)] = quadrupole_cofactors(sums).determinant;
  if (SIZE(five_body)) invariants[NEP_INVARIANTS - 1u] = invariants[0] * invariants[0];
}

/* Replaces each sum by the slope of the energy by it. `slopes` are those by the invariants. */
FUNCTION void turn_into_slopes(NEP_PARAMETERS, real* sums, const real* slopes) {
  real cubic[5];
  fill_with_zeros(cubic, 5u);
  if (SIZE(four_body)) {
    Cofactors c = quadrupole_cofactors(sums);
    cubic[0] = fnma(R(0.5f), c.xx + c.yy, c.zz);
    cubic[1] = R(2.0f) * c.xz;
    cubic[2] = R(2.0f) * c.yz;
    cubic[3] = R(1.5f) * (c.xx - c.yy);
    cubic[4] = R(3.0f) * c.xy;
  }
  UNROLLED
  for (u32 l = 1u; l <= SIZE(degree); ++l) {
    real slope = slopes[l - 1u];
    if (l == 1u && SIZE(five_body))
      slope = fma(R(2.0f) * sum_of_squares(NEP_ARGUMENTS, sums, 1u), slopes[NEP_INVARIANTS - 1u],
                  slope);
    FOR_ORDERS(index, l, SIZE(degree)) {
      sums[index] = R(2.0f * number_at(norms, index)) * slope * sums[index];
      if (l == 2u && SIZE(four_body))
        sums[index] = fma(slopes[SIZE(degree)], cubic[index - 4u], sums[index]);
    }
  }
}
