/* The neuroevolution potential of Fan and others, J. Chem. Phys. 157, 114801 (2022). An atom's
   energy is a network with one hidden layer, of descriptors of its neighbours. */

// clang-format off
#include "forces/nep/basis.h"
#include "forces/nep/radial.h"
#include "forces/nep/invariants.h"
#include "forces/nep/angular.h"
// clang-format on

/* The absolute error is under 2e-7. */
FUNCTION real hyperbolic_tangent(real x) {
  const real bounded = lesser(greater(x, R(-20.0f)), R(20.0f));
  return fnma(R(2.0f), reciprocal(bounded_exponential(bounded + bounded) + R(1.0f)), R(1.0f));
}

/* Returns the energy, and gives its slope by each descriptor. */
FUNCTION real run_network(NEP_PARAMETERS, u32 element, const real* descriptors, real* slopes) {
  const u32 width = FOURS(NEP_DESCRIPTORS + 2u);
  GLOBAL const Cubic* row = networks + (u64)element * (SIZE(neurons) + 1u) * width;
  fill_with_zeros(slopes, NEP_DESCRIPTORS);
  real energy = R(0.0f);
  IN_PAIRS
  for (u32 neuron = 0u; neuron < SIZE(neurons); ++neuron, row += width) {
    /* Two sums, so that one need not wait for the other. */
    real even = R(number_at(row, NEP_DESCRIPTORS)), odd = R(0.0f);
    UNROLLED
    for (u32 d = 0u; d < NEP_DESCRIPTORS; d += 2u) {
      even = fma(R(number_at(row, d)), descriptors[d], even);
      if (d + 1u < NEP_DESCRIPTORS) odd = fma(R(number_at(row, d + 1u)), descriptors[d + 1u], odd);
    }
    const real activation = hyperbolic_tangent(even + odd);
    const real output = R(number_at(row, NEP_DESCRIPTORS + 1u));
    const real slope = output * fnma(activation, activation, R(1.0f));
    energy = fma(output, activation, energy);
    UNROLLED
    for (u32 d = 0u; d < NEP_DESCRIPTORS; ++d)
      slopes[d] = fma(R(number_at(row, d)), slope, slopes[d]);
  }
  return energy + R(number_at(row, 0u));
}

/* Also gives each neighbour its gradient. The angular descriptors, and then their slopes, wait in
   `waiting`. */
FUNCTION real nep_energy(Environment* around, NEP_PARAMETERS) {
  PRIVATE_ARRAY(IN_MEMORY real, sums, NEP_BLOCKS * NEP_BLOCK_SUMS);
  PRIVATE_ARRAY(IN_MEMORY real, waiting, NEP_BLOCKS * SIZE(block) * NEP_INVARIANTS);
  PRIVATE_ARRAY(real, descriptors, NEP_DESCRIPTORS);
  PRIVATE_ARRAY(real, slopes, NEP_DESCRIPTORS);
  find_angular_descriptors(around, NEP_ARGUMENTS, sums, waiting);
  find_radial_descriptors(around, NEP_ARGUMENTS, descriptors);
  UNROLLED
  for (u32 d = SIZE(radial); d < NEP_DESCRIPTORS; ++d) descriptors[d] = waiting[d - SIZE(radial)];

  const real energy = run_network(NEP_ARGUMENTS, around->element, descriptors, slopes);

  UNROLLED
  for (u32 d = SIZE(radial); d < NEP_DESCRIPTORS; ++d) waiting[d - SIZE(radial)] = slopes[d];
  const real repulsion = give_radial_gradients(around, NEP_ARGUMENTS, slopes);
  give_angular_gradients(around, NEP_ARGUMENTS, sums, waiting);
  return energy + repulsion;
}
