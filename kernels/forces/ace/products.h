/* The terms of rank 2 and more, which are products of the sums A. */

FUNCTION Complex factor_value(const real* sums, AceFactor factor) {
  Complex value = {sums[factor.place], R(factor.sign) * sums[factor.place + 1u]};
  return value;
}

/* Where the energy has the real part of the factor times `others`. */
FUNCTION void add_factor_slope(real* slopes, AceFactor factor, real weight, Complex others) {
  slopes[factor.place] = fma(weight, others.re, slopes[factor.place]);
  slopes[factor.place + 1u] = fnma(R(factor.sign) * weight, others.im, slopes[factor.place + 1u]);
}

/* The terms cancel by several digits. So those of a stem are summed first, and the rests of the
   coefficients apart. */
FUNCTION void add_products(ACE_PARAMETERS, AceCentre centre, const real* sums, real* densities) {
  PRIVATE_ARRAY(Complex, above, SIZE(rank));
  PRIVATE_ARRAY(real, parts, SIZE(densities));
  PRIVATE_ARRAY(real, rests, SIZE(densities));
  fill_with_zeros(rests, SIZE(densities));
  above[0].re = R(1.0f);
  above[0].im = R(0.0f);
  u32 depth = 0u, leaf = centre.first_leaf;
  for (u32 number = centre.first_stem; number < centre.end_stem; ++number) {
    const AceStem stem = stems[number];
    Complex product = complex_product(above[depth], factor_value(sums, stem.factor));
    above[depth + 1u] = product;
    fill_with_zeros(parts, SIZE(densities));
    for (; leaf < stem.end_leaf; ++leaf) {
      Complex last = factor_value(sums, leaves[leaf]);
      const real term = fms(product.re, last.re, product.im * last.im);
      UNROLLED
      for (u32 p = 0u; p < SIZE(densities); ++p) {
        const AceCoefficient c = coefficients[leaf * SIZE(densities) + p];
        parts[p] = fma(R(c.rounded), term, parts[p]);
        rests[p] = fma(R(c.rest), term, rests[p]);
      }
    }
    UNROLLED
    for (u32 p = 0u; p < SIZE(densities); ++p) densities[p] = densities[p] + parts[p];
    depth = stem.next_depth;
  }
  UNROLLED
  for (u32 p = 0u; p < SIZE(densities); ++p) densities[p] = densities[p] + rests[p];
}

/* Gives the slope of the energy by each sum. `below` gathers, for each open stem, what its product
   is multiplied by. A stem is closed when all that is below it is known. */
FUNCTION void find_product_slopes(ACE_PARAMETERS, AceCentre centre, const real* sums,
                                  const real* by_density, real* slopes) {
  PRIVATE_ARRAY(Complex, above, SIZE(rank));
  PRIVATE_ARRAY(Complex, below, SIZE(rank));
  PRIVATE_ARRAY(AceFactor, open, SIZE(rank));
  for (u32 n = 0u; n < ACE_SUMS; ++n) slopes[n] = R(0.0f);
  above[0].re = R(1.0f);
  above[0].im = R(0.0f);
  u32 depth = 0u, leaf = centre.first_leaf;
  for (u32 number = centre.first_stem; number < centre.end_stem; ++number) {
    const AceStem stem = stems[number];
    Complex product = complex_product(above[depth], factor_value(sums, stem.factor));
    Complex rest = {R(0.0f), R(0.0f)};
    for (; leaf < stem.end_leaf; ++leaf) {
      real weight = R(0.0f);
      UNROLLED
      for (u32 p = 0u; p < SIZE(densities); ++p)
        weight = fma(R(coefficients[leaf * SIZE(densities) + p].rest), by_density[p], weight);
      UNROLLED
      for (u32 p = 0u; p < SIZE(densities); ++p)
        weight = fma(R(coefficients[leaf * SIZE(densities) + p].rounded), by_density[p], weight);
      Complex last = factor_value(sums, leaves[leaf]);
      rest.re = fma(weight, last.re, rest.re);
      rest.im = fma(weight, last.im, rest.im);
      add_factor_slope(slopes, leaves[leaf], weight, product);
    }
    open[depth] = stem.factor;
    below[depth] = rest;
    above[++depth] = product;
    while (depth > stem.next_depth) {
      --depth;
      add_factor_slope(slopes, open[depth], R(1.0f), complex_product(above[depth], below[depth]));
      if (depth > 0u)
        below[depth - 1u] = complex_sum(
            below[depth - 1u], complex_product(factor_value(sums, open[depth]), below[depth]));
    }
  }
}
