/* The modified embedded-atom method of Baskes, Phys. Rev. B 46, 2727 (1992):
     E_i = F(sums over j of S_ij rho(r_ij)) + 1/2 sum_j S_ij phi(r_ij)
   S_ij is the screening, times a step that ends at the cutoff. The host has put the reference
   structures, and their second neighbours, into the table of phi.

   Most pairs within the cutoff are screened off wholly. So a first pass does nothing but screen,
   and lists the bonds that are left. Only those get densities, and only atoms that they involve get
   a force. Each back end defines ROOM_FOR, the size of an array for so many neighbours. */

// clang-format off
#include "forces/learned/multipoles.h"
#include "forces/meam/screening.h"
#include "forces/meam/embedding.h"
// clang-format on

typedef struct MeamBond {
  real screening;
  u32 label; /* the neighbour's entry, above five bits for its element */
} MeamBond;

/* What a bond adds to the sums, before it is screened. */
typedef struct BondDensities {
  Neighbor neighbor;
  Curve weight; /* S_ij */
  real values[4], slopes[4];
} BondDensities;

/* A lane whose bond is screened off gets a distance at which all is finite, and the weight zero. */
FUNCTION BondDensities densities_of(MeamSettings settings, const MeamPair* pair, Vector offset,
                                    real screening) {
  BondDensities bond;
  bond.neighbor = neighbor_along(offset, 0u, 0u);
  const real r = choose(screening > R(0.0f), bond.neighbor.distance, R(pair->distance));
  Curve fade = meam_step(part_left(r, settings.cutoff, settings.inverse_fade));
  bond.weight.value = screening * fade.value;
  bond.weight.slope = screening * R(-settings.inverse_fade) * fade.slope;
  UNROLLED
  for (u32 l = 0u; l < 4u; ++l) {
    bond.values[l] =
        R(pair->amplitudes[l]) * exponential(R(pair->decays[l]) * (R(pair->distance) - r));
    bond.slopes[l] = R(-pair->decays[l]) * bond.values[l];
  }
  return bond;
}

FUNCTION void add_bond(MeamSums* sums, const MeamPair* pair, const BondDensities* bond,
                       Harmonics harmonics) {
  real screened[4];
  UNROLLED
  for (u32 l = 0u; l < 4u; ++l) screened[l] = bond->weight.value * bond->values[l];
  evaluate_harmonics(harmonics, bond->neighbor.unit);
  const Expansion multipoles = {sums->multipoles, 1u, 0u, true};
  add_to_expansion(multipoles, harmonics, screened);
  UNROLLED
  for (u32 l = 0u; l < 3u; ++l) {
    sums->numerators[l] = fma(R(pair->numerators[l]), screened[0], sums->numerators[l]);
    sums->denominators[l] = fma(R(pair->denominators[l]), screened[0], sums->denominators[l]);
  }
}

/* The slope of the atom's energy by a bond's weight, and the gradient of that by the neighbour. */
typedef struct BondWorth {
  real value;
  Vector gradient;
} BondWorth;

FUNCTION BondWorth worth_of(MeamSums* slopes, const MeamPair* pair, const BondDensities* bond,
                            Curve phi, Harmonics harmonics) {
  real spherical = slopes->multipoles[0], weights[HARMONICS(3u)];
  UNROLLED
  for (u32 l = 0u; l < 3u; ++l)
    spherical = spherical + fma(R(pair->numerators[l]), slopes->numerators[l],
                                R(pair->denominators[l]) * slopes->denominators[l]);
  evaluate_harmonics(harmonics, bond->neighbor.unit);
  BondWorth worth;
  worth.value = fma(spherical, bond->values[0], phi.value);
  UNROLLED
  for (u32 l = 1u; l <= 3u; ++l) {
    real angular = R(0.0f);
    FOR_ORDERS(index, l, 3u) {
      angular = fma(slopes->multipoles[index], harmonics.values[index], angular);
    }
    worth.value = fma(bond->values[l], angular, worth.value);
  }
  const Expansion multipoles = {slopes->multipoles, 1u, 1u, true};
  worth.gradient = plus_times(expansion_gradient(multipoles, harmonics, bond->values, bond->slopes,
                                                 &bond->neighbor, weights),
                              fma(spherical, bond->slopes[0], phi.slope), bond->neighbor.unit);
  return worth;
}

FUNCTION Curve half_pair_function(GLOBAL const Cubic* cubics, MeamSettings settings, real r,
                                  Mask live) {
  TablePlace at = place_in_table(r, R(settings.table_scale), R(settings.table_last));
  Cubics cubic = cubic_at(cubics, at.interval + R(INDEX_BIAS), 0u);
  Curve phi = {choose(live, cubic_value(cubic, at.offset), R(0.0f)),
               choose(live, cubic_slope(cubic, at.offset) * R(settings.table_scale), R(0.0f))};
  return phi;
}

/* Returns the number of bonds that are left. */
FUNCTION u32 screen_bonds(const Environment* around, MEAM_PARAMETERS, const Vector* offsets,
                          MeamBond* bonds) {
  u32 count = 0u, element = 0u;
  ROLLED
  for (u32 j = 0u; j < end_of_element(around, OUTER_RANGE, around->elements - 1u); ++j) {
    while (around->elements > 1u && j >= end_of_element(around, OUTER_RANGE, element)) ++element;
    const real r2 = norm2(offsets[j]);
    const Mask inside = both(r2 > R(0.0f), r2 < R(settings.cutoff * settings.cutoff));
    if (!any_of(inside)) continue;
    MeamBond bond = {
        bond_screening(around, offsets, offsets[j], inside,
                       screens + (around->element * around->elements + element) * around->elements),
        j << 5 | element};
    if (any_of(bond.screening > R(0.0f))) bonds[count++] = bond;
  }
  return count;
}

/* Also gives each neighbour its gradient. */
FUNCTION real meam_energy(Environment* around, MEAM_PARAMETERS) {
  const u32 neighbors = end_of_element(around, OUTER_RANGE, around->elements - 1u);
  const u32 row = around->element * around->elements,
            element_mask = around->elements > 1u ? 31u : 0u;
  PRIVATE_ARRAY(Vector, offsets, ROOM_FOR(neighbors));
  PRIVATE_ARRAY(Vector, gradients, ROOM_FOR(neighbors));
  PRIVATE_ARRAY(MeamBond, bonds, ROOM_FOR(neighbors));
  DECLARE_HARMONICS(harmonics, 3u);
  Vector none = {R(0.0f), R(0.0f), R(0.0f)};
  Walk walk = walk_from(around, OUTER_RANGE, 0u);
  ROLLED
  for (u32 n = 0u; n < neighbors; ++n) {
    offsets[n] = next_neighbor(around, &walk).offset;
    gradients[n] = none;
  }
  const u32 count = screen_bonds(around, MEAM_ARGUMENTS, offsets, bonds);

  MeamSums sums;
  fill_with_zeros(sums.multipoles, HARMONICS(3u));
  fill_with_zeros(sums.numerators, 3u);
  fill_with_zeros(sums.denominators, 3u);
  ROLLED
  for (u32 n = 0u; n < count; ++n) {
    const MeamPair pair = pairs[row + (bonds[n].label & element_mask)];
    BondDensities bond =
        densities_of(settings, &pair, offsets[bonds[n].label >> 5], bonds[n].screening);
    add_bond(&sums, &pair, &bond, harmonics);
  }
  real energy = embed_sums(meam_elements[around->element], settings, &sums);

  ROLLED
  for (u32 n = 0u; n < count; ++n) {
    const u32 j = bonds[n].label >> 5, pair_number = row + (bonds[n].label & element_mask);
    const MeamPair pair = pairs[pair_number];
    const real screening = bonds[n].screening;
    const Mask live = screening > R(0.0f), partly = both(live, screening < R(1.0f));
    BondDensities bond = densities_of(settings, &pair, offsets[j], screening);
    Curve phi =
        half_pair_function(table + pair.first_cubic, settings, bond.neighbor.distance, live);
    energy = fma(bond.weight.value, phi.value, energy);
    BondWorth worth = worth_of(&sums, &pair, &bond, phi, harmonics);
    Vector gradient = plus_times(times(bond.weight.value, worth.gradient),
                                 bond.weight.slope * worth.value, bond.neighbor.unit);
    if (any_of(partly))
      gradient = plus_times(
          gradient, R(1.0f),
          screening_gradients(around, offsets, offsets[j], partly, bond.weight.value * worth.value,
                              screens + pair_number * around->elements, gradients));
    gradients[j] = plus_times(gradients[j], R(1.0f), gradient);
  }

  walk = walk_from(around, OUTER_RANGE, 0u);
  ROLLED
  for (u32 n = 0u; n < neighbors; ++n) {
    Neighbor j = next_neighbor(around, &walk);
    Vector gradient = gradients[n];
    /* A gradient that is no number must be given too, since that stops the run. */
    const real size = magnitude(gradient.x) + magnitude(gradient.y) + magnitude(gradient.z);
    if (any_of(choose(size == R(0.0f), R(0.0f), R(1.0f)) > R(0.0f)))
      give_gradient(around, &j, gradient);
  }
  return energy;
}
