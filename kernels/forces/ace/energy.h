/* The atomic cluster expansion of Drautz, Phys. Rev. B 99, 014104 (2019), in the form of
   Lysogorskiy and others, npj Comput. Mater. 7, 97 (2021). An atom's energy is an embedding of a
   few densities, which are polynomials in sums over its neighbours, with a repulsive core. */

// clang-format off
#include "math/complex.h"
#include "forces/ace/basis.h"
#include "forces/ace/radial.h"
#include "forces/ace/angular.h"
#include "forces/ace/products.h"
// clang-format on

/* x^power and its slope, for positive x. */
FUNCTION Curve power_curve(real x, float power) {
  const real value = exponential(R(power) * logarithm(x));
  Curve curve = {value, R(power) * value * reciprocal(x)};
  return curve;
}

/* The size of an embedding function, at the size z of its density. */
FUNCTION Curve embedded_size(AceEmbedding own, u32 shifted, real z) {
  if (shifted) {
    const real decay = exponential(negative(lesser(z, R(60.0f))));
    Curve power = power_curve(fma(R(own.shift), decay, z), own.power);
    Curve size = {fnma(R(own.lift), decay, power.value),
                  fma(power.slope, fnma(R(own.shift), decay, R(1.0f)), R(own.lift) * decay)};
    return size;
  }
  /* Near zero, the power gives way to a line. */
  const real scaled = lesser(R(1e6f) * z, R(4.0f));
  const real line = exponential(negative(scaled * scaled * scaled));
  Curve power = power_curve(greater(z, R(0x1p-60f)), own.power);
  const real excess = fms(R(own.lift), z, power.value);
  Curve size = {
      fma(line, excess, power.value),
      fma(line, fma(R(-3e6f) * scaled * scaled, excess, R(own.lift) - power.slope), power.slope)};
  return size;
}

/* Returns the embedding's energy, and replaces each density by the slope by it. */
FUNCTION real embed_densities(ACE_PARAMETERS, u32 element, real* densities) {
  real energy = R(0.0f);
  UNROLLED
  for (u32 p = 0u; p < SIZE(densities); ++p) {
    const AceEmbedding own = embeddings[element * SIZE(densities) + p];
    Curve f = {densities[p], R(1.0f)};
    if (own.power != 1.0f) {
      f = embedded_size(own, centres[element].shifted, magnitude(densities[p]));
      f.value = choose(densities[p] < R(0.0f), negative(f.value), f.value);
    }
    energy = fma(R(own.weight), f.value, energy);
    densities[p] = R(own.weight) * f.slope;
  }
  return energy;
}

/* Also gives each neighbour its gradient. */
FUNCTION real ace_energy(Environment* around, ACE_PARAMETERS) {
  PRIVATE_ARRAY(real, sums, ACE_SUMS);
  PRIVATE_ARRAY(real, slopes, ACE_SUMS);
  PRIVATE_ARRAY(real, densities, SIZE(densities));
  const AceCentre centre = centres[around->element];
  AceCore core = sum_over_distances(around, ACE_ARGUMENTS, densities);
  sums[ACE_SUMS - 1u] = R(0.0f);
  pass_over_bonds(around, ACE_ARGUMENTS, sums, false);
  add_products(ACE_ARGUMENTS, centre, sums, densities);
  const real embedding = embed_densities(ACE_ARGUMENTS, around->element, densities);

  /* The energy is `share` of the embedding's, and `core_share` of the core's. */
  const bool blended = SIZE(core) == ACE_CORE_ZBL;
  const real scale = R(centre.scale);
  Curve fall = quintic_fall(core.energy, centre.core_end, centre.inverse_core_width);
  const real share = blended ? R(1.0f) - core.blend.value : fall.value;
  const real core_share = blended ? core.blend.value : R(1.0f);
  AceCoreSlopes by_core = {scale * (blended ? core_share : fma(embedding, fall.slope, R(1.0f))),
                           scale * (core.energy - embedding) * core.blend.slope, core.entry};
  UNROLLED
  for (u32 p = 0u; p < SIZE(densities); ++p) densities[p] = densities[p] * (scale * share);

  find_product_slopes(ACE_ARGUMENTS, centre, sums, densities, slopes);
  pass_over_bonds(around, ACE_ARGUMENTS, slopes, true);
  give_distance_gradients(around, ACE_ARGUMENTS, densities, &by_core);
  return scale * fma(embedding, share, fma(core.energy, core_share, R(centre.offset)));
}
