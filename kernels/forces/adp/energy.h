/* The angular-dependent potential of Mishin, Mehl and Papaconstantopoulos, Acta Mater. 53, 4029
   (2005). It adds half the squares of a dipole and a quadrupole to the embedded-atom method. Their
   radial functions are r u(r) and r^2 w(r). */

#include "forces/learned/multipoles.h"

/* A neighbour's place among the functions of its pair. */
typedef struct AdpPlace {
  GLOBAL const Cubic* cubics;
  real number, offset;
  Mask present;
} AdpPlace;

FUNCTION AdpPlace adp_place(const Environment* around, ADP_PARAMETERS, const Neighbor* j) {
  TablePlace at = place_in_table(j->distance, R(grids.distance_scale), R(grids.distance_last));
  const u32 pair = around->element * around->elements + j->element;
  AdpPlace place = {
      table + around->elements * grids.embedding_cubics + (u64)pair * grids.pair_cubics,
      fma(at.interval, R((float)ADP_FUNCTIONS), R(INDEX_BIAS)), at.offset, is_present(j)};
  return place;
}

FUNCTION Curve adp_function(AdpGrids grids, const AdpPlace* at, u32 function) {
  Cubics cubic = cubic_at(at->cubics, at->number, function);
  Curve curve = {
      choose(at->present, cubic_value(cubic, at->offset), R(0.0f)),
      choose(at->present, cubic_slope(cubic, at->offset) * R(grids.distance_scale), R(0.0f))};
  return curve;
}

/* Gives the radial function of each degree, and its slope. */
FUNCTION void adp_radials(AdpGrids grids, const AdpPlace* at, real r, real* values, real* slopes) {
  Curve density = adp_function(grids, at, ADP_DENSITY);
  Curve u = adp_function(grids, at, ADP_DIPOLE), w = adp_function(grids, at, ADP_QUADRUPOLE);
  values[0] = density.value;
  slopes[0] = density.slope;
  values[1] = r * u.value;
  slopes[1] = fma(r, u.slope, u.value);
  values[2] = r * r * w.value;
  slopes[2] = r * fma(r, w.slope, w.value + w.value);
}

/* Past its table, the function goes on along its last slope. Below zero, its first cubic does. */
FUNCTION Curve adp_embedding(ADP_PARAMETERS, u32 element, real density) {
  const real scale = R(grids.density_scale);
  TablePlace at = place_in_table(greater(density, R(0.0f)), scale, R(grids.density_last));
  const real offset = choose(density < R(0.0f), fma(density, scale, R(-0.5f)), at.offset);
  Cubics cubic =
      cubic_at(table + element * grids.embedding_cubics, at.interval + R(INDEX_BIAS), 0u);
  const real slope = cubic_slope(cubic, offset) * scale;
  Curve embedding = {
      fma(slope, greater(density - R(grids.most_density), R(0.0f)), cubic_value(cubic, offset)),
      slope};
  return embedding;
}

/* Also gives each neighbour its gradient, and sets `beyond` if the density is beyond its table. */
FUNCTION real adp_energy(Environment* around, ADP_PARAMETERS, bool* beyond) {
  const u32 count = end_of_element(around, OUTER_RANGE, around->elements - 1u);
  real sums[HARMONICS(2u)], weights[HARMONICS(2u)], radials[3], slopes[3];
  DECLARE_HARMONICS(harmonics, 2u);
  const Expansion multipoles = {sums, 1u, 0u, true};
  fill_with_zeros(sums, HARMONICS(2u));
  Walk walk = walk_from(around, OUTER_RANGE, 0u);
  ROLLED
  for (u32 n = 0u; n < count; ++n) {
    Neighbor j = next_neighbor(around, &walk);
    AdpPlace at = adp_place(around, ADP_ARGUMENTS, &j);
    adp_radials(grids, &at, j.distance, radials, slopes);
    evaluate_harmonics(harmonics, j.unit);
    add_to_expansion(multipoles, harmonics, radials);
  }

  if (any_of(sums[0] > R(grids.most_density))) *beyond = true;
  Curve embedding = adp_embedding(ADP_ARGUMENTS, around->element, sums[0]);
  real energy = fma(R(0.5f * grids.energy_scale),
                    multipole_square(sums, 1u) + multipole_square(sums, 2u), embedding.value);
  sums[0] = embedding.slope;
  turn_into_slopes(sums, 1u, R(grids.energy_scale));
  turn_into_slopes(sums, 2u, R(grids.energy_scale));

  walk = walk_from(around, OUTER_RANGE, 0u);
  ROLLED
  for (u32 n = 0u; n < count; ++n) {
    Neighbor j = next_neighbor(around, &walk);
    AdpPlace at = adp_place(around, ADP_ARGUMENTS, &j);
    adp_radials(grids, &at, j.distance, radials, slopes);
    evaluate_harmonics(harmonics, j.unit);
    Curve pair = over_distance(adp_function(grids, &at, ADP_PAIR), j.inverse_distance);
    energy = energy + pair.value;
    give_gradient(
        around, &j,
        plus_times(expansion_gradient(multipoles, harmonics, radials, slopes, &j, weights),
                   pair.slope, j.unit));
  }
  return energy;
}
