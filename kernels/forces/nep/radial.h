/* NEP's radial descriptors, and its ZBL repulsion. The descriptors are linear in the basis, so a
   neighbour costs only its basis, and each element one product with the coefficients. */

FUNCTION GLOBAL const Cubic* radial_row(NEP_PARAMETERS, u32 pair) {
  return radial_series + (u64)pair * FOURS(SIZE(radial) * SIZE(radial_basis));
}

FUNCTION void find_radial_descriptors(const Environment* around, NEP_PARAMETERS,
                                      real* descriptors) {
  PRIVATE_ARRAY(real, basis, SIZE(radial_basis));
  PRIVATE_ARRAY(real, sums, SIZE(radial_basis));
  fill_with_zeros(descriptors, SIZE(radial));
  Walk walk = walk_from(around, OUTER_RANGE, 0u);
  ROLLED
  for (u32 element = 0u, entry = 0u; element < around->elements; ++element) {
    const u32 pair = around->element * around->elements + element;
    const u32 end = end_of_element(around, OUTER_RANGE, element);
    if (entry == end) continue;
    const float inverse_cutoff = pairs[pair].inverse_radial_cutoff;
    fill_with_zeros(sums, SIZE(radial_basis));
    ROLLED
    for (; entry < end; ++entry) {
      nep_basis(next_neighbor(around, &walk).distance, inverse_cutoff, SIZE(radial_basis), basis,
                false, basis);
      UNROLLED
      for (u32 k = 0u; k < SIZE(radial_basis); ++k) sums[k] = sums[k] + basis[k];
    }
    UNROLLED
    for (u32 n = 0u; n < SIZE(radial); ++n)
      descriptors[n] =
          descriptors[n] + series_sum(radial_row(NEP_ARGUMENTS, pair), n * SIZE(radial_basis), sums,
                                      SIZE(radial_basis));
  }
}

FUNCTION Curve nep_repulsion(GLOBAL const NepPair* pair, const Neighbor* neighbor) {
  Curve phi = {R(0.0f), R(0.0f)};
  UNROLLED
  for (u32 n = 0u; n < 4u; ++n)
    phi = plus_screening_term(phi, R(pair->amplitudes[n]), R(pair->decays[n]), neighbor->distance);
  const real left = part_left(neighbor->distance, pair->zbl_end, pair->zbl_inverse_width);
  return curve_product(over_distance(phi, neighbor->inverse_distance),
                       cosine_fall(left, pair->zbl_inverse_width));
}

/* `slopes` are those of the energy by the descriptors. Returns the atom's part of the repulsion. */
FUNCTION real give_radial_gradients(Environment* around, NEP_PARAMETERS, const real* slopes) {
  PRIVATE_ARRAY(real, basis, SIZE(radial_basis));
  PRIVATE_ARRAY(real, basis_slopes, SIZE(radial_basis));
  PRIVATE_ARRAY(real, weights, SIZE(radial_basis));
  real repulsion = R(0.0f);
  Walk walk = walk_from(around, OUTER_RANGE, 0u);
  ROLLED
  for (u32 element = 0u, entry = 0u; element < around->elements; ++element) {
    const u32 pair = around->element * around->elements + element;
    const u32 end = end_of_element(around, OUTER_RANGE, element);
    if (entry == end) continue;
    const float inverse_cutoff = pairs[pair].inverse_radial_cutoff, zbl_end = pairs[pair].zbl_end;
    fill_with_zeros(weights, SIZE(radial_basis));
    UNROLLED
    for (u32 n = 0u; n < SIZE(radial); ++n) {
      UNROLLED
      for (u32 k = 0u; k < SIZE(radial_basis); ++k)
        weights[k] = fma(R(number_at(radial_row(NEP_ARGUMENTS, pair), n * SIZE(radial_basis) + k)),
                         slopes[n], weights[k]);
    }
    ROLLED
    for (; entry < end; ++entry) {
      Neighbor neighbor = next_neighbor(around, &walk);
      nep_basis(neighbor.distance, inverse_cutoff, SIZE(radial_basis), basis, true, basis_slopes);
      real slope = R(0.0f);
      UNROLLED
      for (u32 k = 0u; k < SIZE(radial_basis); ++k) slope = fma(weights[k], basis_slopes[k], slope);
      if (SIZE(zbl) && any_of(neighbor.distance < R(zbl_end))) {
        Curve core = nep_repulsion(pairs + pair, &neighbor);
        repulsion = repulsion + core.value;
        slope = slope + core.slope;
      }
      give_gradient(around, &neighbor, times(slope, neighbor.unit));
    }
  }
  return repulsion;
}
