/* The terms of the atomic cluster expansion that depend on distances alone: those of rank 1, and
   the core. */

typedef struct AceCore {
  real energy;
  /* With ZBL, the neighbour that is deepest in its core blends the two energies. */
  real depth, entry;
  Curve blend;
} AceCore;

FUNCTION GLOBAL const Cubic* linear_row(ACE_PARAMETERS, u32 pair) {
  return linear_series + (u64)pair * FOURS(SIZE(densities) * SIZE(basis));
}

FUNCTION AceCore sum_over_distances(const Environment* around, ACE_PARAMETERS, real* densities) {
  PRIVATE_ARRAY(real, basis, SIZE(basis));
  PRIVATE_ARRAY(real, slopes, SIZE(basis));
  AceCore core = {R(0.0f), R(0x1p16f), R(-1.0f), {R(0.0f), R(0.0f)}};
  fill_with_zeros(densities, SIZE(densities));
  const u32 end = end_of_element(around, OUTER_RANGE, SIZE(elements) - 1u);
  Walk walk = walk_from(around, OUTER_RANGE, 0u);
  for (u32 entry = 0u; entry < end; ++entry) {
    Neighbor neighbor = next_neighbor(around, &walk);
    const u32 pair = around->element * SIZE(elements) + neighbor.element;
    ace_basis(ACE_ARGUMENTS, bonds + pair, &neighbor, basis, slopes);
    UNROLLED
    for (u32 p = 0u; p < SIZE(densities); ++p)
      densities[p] = densities[p] + series_sum(linear_row(ACE_ARGUMENTS, pair), p * SIZE(basis),
                                               basis, SIZE(basis));
    core.energy = core.energy + ace_core(ACE_ARGUMENTS, bonds + pair, &neighbor).value;
    if (SIZE(core) != ACE_CORE_ZBL) continue;
    const real depth = neighbor.distance - R(bonds[pair].inner_start);
    const Mask deeper = depth < core.depth;
    Curve blend = inner_fall(bonds + pair, neighbor.distance);
    core.depth = choose(deeper, depth, core.depth);
    core.entry = choose(deeper, R((float)entry), core.entry);
    core.blend.value = choose(deeper, blend.value, core.blend.value);
    core.blend.slope = choose(deeper, blend.slope, core.blend.slope);
  }
  return core;
}

/* The slopes of the energy by the core's energy, and by the distance of the deepest neighbour. */
typedef struct AceCoreSlopes {
  real by_energy, by_distance, entry;
} AceCoreSlopes;

FUNCTION void give_distance_gradients(Environment* around, ACE_PARAMETERS, const real* by_density,
                                      const AceCoreSlopes* core) {
  PRIVATE_ARRAY(real, basis, SIZE(basis));
  PRIVATE_ARRAY(real, slopes, SIZE(basis));
  const u32 end = end_of_element(around, OUTER_RANGE, SIZE(elements) - 1u);
  Walk walk = walk_from(around, OUTER_RANGE, 0u);
  for (u32 entry = 0u; entry < end; ++entry) {
    Neighbor neighbor = next_neighbor(around, &walk);
    const u32 pair = around->element * SIZE(elements) + neighbor.element;
    ace_basis(ACE_ARGUMENTS, bonds + pair, &neighbor, basis, slopes);
    real slope = fma(core->by_energy, ace_core(ACE_ARGUMENTS, bonds + pair, &neighbor).slope,
                     choose(core->entry == R((float)entry), core->by_distance, R(0.0f)));
    UNROLLED
    for (u32 p = 0u; p < SIZE(densities); ++p)
      slope = fma(by_density[p],
                  series_sum(linear_row(ACE_ARGUMENTS, pair), p * SIZE(basis), slopes, SIZE(basis)),
                  slope);
    give_gradient(around, &neighbor, times(slope, neighbor.unit));
  }
}
