/* NEP's angular descriptors. A GPU has registers for only so many sums, so the functions are taken
   a block at a time. The last block is filled with functions that are zero. */

/* Adds each neighbour to a block's sums. Going `back`, it takes those as the slopes of the energy
   by the sums, and gives each neighbour its gradient. */
FUNCTION void pass_over_angles(Environment* around, NEP_PARAMETERS, u32 block, real* sums,
                               bool back) {
  PRIVATE_ARRAY(real, basis, SIZE(angular_basis));
  PRIVATE_ARRAY(real, basis_slopes, SIZE(angular_basis));
  PRIVATE_ARRAY(real, radials, SIZE(block));
  PRIVATE_ARRAY(real, radial_slopes, SIZE(block));
  PRIVATE_ARRAY(real, weights, HARMONICS(SIZE(degree)));
  DECLARE_HARMONICS(harmonics, SIZE(degree));
  const Expansion expansion = {sums, SIZE(block), 1u, false};
  const u32 end = end_of_element(around, INNER_RANGE, around->elements - 1u);
  Walk walk = walk_from(around, INNER_RANGE, 0u);
  ROLLED
  for (u32 entry = 0u; entry < end; ++entry) {
    Neighbor neighbor = next_neighbor(around, &walk);
    const u32 pair = around->element * around->elements + neighbor.element;
    GLOBAL const Cubic* row = angular_series + (u64)(pair * NEP_BLOCKS + block) *
                                                   FOURS(SIZE(block) * SIZE(angular_basis));
    nep_basis(neighbor.distance, pairs[pair].inverse_angular_cutoff, SIZE(angular_basis), basis,
              back, basis_slopes);
    UNROLLED
    for (u32 n = 0u; n < SIZE(block); ++n) {
      radials[n] = series_sum(row, n * SIZE(angular_basis), basis, SIZE(angular_basis));
      if (back)
        radial_slopes[n] =
            series_sum(row, n * SIZE(angular_basis), basis_slopes, SIZE(angular_basis));
    }
    evaluate_harmonics(harmonics, neighbor.unit);
    if (back) {
      give_gradient(
          around, &neighbor,
          expansion_gradient(expansion, harmonics, radials, radial_slopes, &neighbor, weights));
    } else {
      add_to_expansion(expansion, harmonics, radials);
    }
  }
}

/* `kept` gets the sums of all blocks. */
FUNCTION void find_angular_descriptors(Environment* around, NEP_PARAMETERS, IN_MEMORY real* kept,
                                       IN_MEMORY real* descriptors) {
  PRIVATE_ARRAY(real, sums, NEP_BLOCK_SUMS);
  PRIVATE_ARRAY(real, invariants, NEP_INVARIANTS);
  ROLLED
  for (u32 block = 0u; block < NEP_BLOCKS; ++block) {
    fill_with_zeros(sums, NEP_BLOCK_SUMS);
    pass_over_angles(around, NEP_ARGUMENTS, block, sums, false);
    UNROLLED
    for (u32 n = 0u; n < SIZE(block); ++n) {
      const real* own = sums + n * HARMONICS(SIZE(degree));
      find_invariants(NEP_ARGUMENTS, own, invariants);
      UNROLLED
      for (u32 k = 0u; k < NEP_INVARIANTS; ++k) *descriptors++ = invariants[k];
      UNROLLED
      for (u32 index = 1u; index < HARMONICS(SIZE(degree)); ++index) *kept++ = own[index];
    }
  }
}

/* `slopes` are those of the energy by the angular descriptors. */
FUNCTION void give_angular_gradients(Environment* around, NEP_PARAMETERS,
                                     IN_MEMORY const real* kept, IN_MEMORY const real* slopes) {
  PRIVATE_ARRAY(real, sums, NEP_BLOCK_SUMS);
  PRIVATE_ARRAY(real, by_invariant, NEP_INVARIANTS);
  ROLLED
  for (u32 block = 0u; block < NEP_BLOCKS; ++block) {
    UNROLLED
    for (u32 n = 0u; n < SIZE(block); ++n) {
      real* own = sums + n * HARMONICS(SIZE(degree));
      UNROLLED
      for (u32 k = 0u; k < NEP_INVARIANTS; ++k) by_invariant[k] = *slopes++;
      UNROLLED
      for (u32 index = 1u; index < HARMONICS(SIZE(degree)); ++index) own[index] = *kept++;
      turn_into_slopes(NEP_ARGUMENTS, own, by_invariant);
    }
    pass_over_angles(around, NEP_ARGUMENTS, block, sums, true);
  }
}
