/* NEP's angular sums. A GPU has registers for only so many, so they are taken a block at a time. */

FUNCTION Expansion nep_block(NEP_PARAMETERS, real* sums, u32 block) {
  const u32 first = block * SIZE(block), rest = SIZE(angular) - first;
  const Expansion expansion = {sums + first * HARMONICS(SIZE(degree)),
                               rest < SIZE(block) ? rest : SIZE(block), 1u, false};
  return expansion;
}

/* Adds each neighbour to the sums. Going `back`, it takes those as the slopes of the energy by the
   sums, and gives each neighbour its gradient. */
FUNCTION void pass_over_angles(Environment* around, NEP_PARAMETERS, real* sums, bool back) {
  PRIVATE_ARRAY(real, basis, SIZE(angular_basis));
  PRIVATE_ARRAY(real, basis_slopes, SIZE(angular_basis));
  PRIVATE_ARRAY(real, radials, SIZE(block));
  PRIVATE_ARRAY(real, radial_slopes, SIZE(block));
  PRIVATE_ARRAY(real, weights, HARMONICS(SIZE(degree)));
  DECLARE_HARMONICS(harmonics, SIZE(degree));
  const u32 end = end_of_element(around, INNER_RANGE, around->elements - 1u);
  UNROLLED
  for (u32 block = 0u; block < NEP_BLOCKS; ++block) {
    const Expansion expansion = nep_block(NEP_ARGUMENTS, sums, block);
    ROLLED
    for (u32 entry = 0u; entry < end; ++entry) {
      Neighbor neighbor = neighbor_at(around, INNER_RANGE, entry);
      const u32 pair = around->element * around->elements + neighbor.element;
      GLOBAL const Cubic* row = angular_series + (u64)(pair * NEP_BLOCKS + block) *
                                                     FOURS(SIZE(block) * SIZE(angular_basis));
      nep_basis(neighbor.distance, pairs[pair].inverse_angular_cutoff, SIZE(angular_basis), basis,
                back, basis_slopes);
      UNROLLED
      for (u32 n = 0u; n < expansion.count; ++n) {
        radials[n] = series_sum(row, n * SIZE(angular_basis), basis, SIZE(angular_basis));
        if (back)
          radial_slopes[n] =
              series_sum(row, n * SIZE(angular_basis), basis_slopes, SIZE(angular_basis));
      }
      evaluate_harmonics(harmonics, neighbor.unit);
      if (back) {
        give_gradient(
            around, INNER_RANGE, entry, &neighbor,
            expansion_gradient(expansion, harmonics, radials, radial_slopes, &neighbor, weights));
      } else {
        add_to_expansion(expansion, harmonics, radials);
      }
    }
  }
}
