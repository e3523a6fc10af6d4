/* What the host shares with the kernels of NEP. Energies are in force quanta times length. */

/* The counts of a model's parts. */
typedef struct NepShape {
  u32 radial, radial_basis; /* functions, and the Chebyshev polynomials in each */
  u32 angular, angular_basis;
  u32 block; /* of the angular functions that one pass over the neighbours takes */
  u32 degree;
  u32 four_body, five_body, zbl; /* each 0 or 1 */
  u32 neurons;
} NepShape;

/* The descriptors are the radial ones, and then for each angular function its invariants. */
#define NEP_INVARIANTS (SIZE(degree) + SIZE(four_body) + SIZE(five_body))
#define NEP_DESCRIPTORS (SIZE(radial) + SIZE(angular) * NEP_INVARIANTS)
#define NEP_BLOCKS ((SIZE(angular) + SIZE(block) - 1u) / SIZE(block))
#define NEP_BLOCK_SUMS (SIZE(block) * HARMONICS(SIZE(degree)))

/* For an atom of one element and a neighbour of another. */
typedef struct ALIGNED(16) NepPair {
  float inverse_radial_cutoff, inverse_angular_cutoff;
  float zbl_end, zbl_inverse_width;
  float amplitudes[4], decays[4]; /* of half the repulsion's screened charges */
} NepPair;

/* A row of `radial_series` is for a pair of elements, and one of `angular_series` for a block of a
   pair. It has the coefficients of each function in turn. An element's network has a row for each
   neuron, with its weights, its bias and the weight of its output, and then a row with a constant.
   `norms` has the weight of each harmonic's square in an invariant. */
#define NEP_PARAMETERS                                                                          \
  IN(NepPair, pairs), IN(Cubic, radial_series), IN(Cubic, angular_series), IN(Cubic, networks), \
      IN(Cubic, norms), UNUSED NepShape shape
#define NEP_ARGUMENTS pairs, radial_series, angular_series, networks, norms, shape
