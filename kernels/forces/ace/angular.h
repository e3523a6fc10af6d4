/* Finds the sums A of the atomic cluster expansion, a block at a time. Going `back`, it takes
   `sums` as the slopes of the energy by them, and gives each neighbour its gradient. */
FUNCTION void pass_over_bonds(Environment* around, ACE_PARAMETERS, real* sums, bool back) {
  PRIVATE_ARRAY(real, basis, SIZE(basis));
  PRIVATE_ARRAY(real, basis_slopes, SIZE(basis));
  PRIVATE_ARRAY(real, radials, SIZE(block) * (SIZE(degree) + 1u));
  PRIVATE_ARRAY(real, radial_slopes, SIZE(block) * (SIZE(degree) + 1u));
  PRIVATE_ARRAY(real, weights, HARMONICS(SIZE(degree)));
  PRIVATE_ARRAY(real, part, ACE_BLOCK_SUMS);
  DECLARE_HARMONICS(harmonics, SIZE(degree));
  const Expansion expansion = {part, SIZE(block), 0u, true};
  const u32 functions = SIZE(block) * (SIZE(degree) + 1u);
  ROLLED
  for (u32 block = 0u; block < SIZE(elements) * SIZE(blocks); ++block, sums += ACE_BLOCK_SUMS) {
    const u32 element = block / SIZE(blocks), pair = around->element * SIZE(elements) + element;
    GLOBAL const Cubic* row = radial_series + (u64)(pair * SIZE(blocks) + block % SIZE(blocks)) *
                                                  FOURS(functions * SIZE(basis));
    UNROLLED
    for (u32 n = 0u; n < ACE_BLOCK_SUMS; ++n)
      part[n] = back ? sums[n] * R(number_at(norms, n)) : R(0.0f);

    const u32 end = end_of_element(around, OUTER_RANGE, element);
    const u32 start = start_of_element(around, OUTER_RANGE, element);
    Walk walk = walk_from(around, OUTER_RANGE, start);
    ROLLED
    for (u32 entry = start; entry < end; ++entry) {
      Neighbor neighbor = next_neighbor(around, &walk);
      ace_basis(ACE_ARGUMENTS, bonds + pair, &neighbor, basis, basis_slopes);
      UNROLLED
      for (u32 n = 0u; n < functions; ++n) {
        radials[n] = series_sum(row, n * SIZE(basis), basis, SIZE(basis));
        if (back) radial_slopes[n] = series_sum(row, n * SIZE(basis), basis_slopes, SIZE(basis));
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

    if (back) continue;
    UNROLLED
    for (u32 n = 0u; n < ACE_BLOCK_SUMS; ++n) sums[n] = part[n] * R(number_at(norms, n));
  }
}
