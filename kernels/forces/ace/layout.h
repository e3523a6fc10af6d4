/* What the host shares with the kernels of the atomic cluster expansion. Energies are in eV, until
   an AceCentre's `scale` turns them into force quanta times length. */

enum AceBasisKind { ACE_CHEB_EXP_COS, ACE_CHEB_POW, ACE_BESSEL };
enum AceCoreKind { ACE_CORE_DENSITY, ACE_CORE_DISTANCE, ACE_CORE_ZBL };

/* The counts of a model's parts. Each is the largest that any bond has. */
typedef struct AceShape {
  u32 elements;
  u32 basis;
  u32 blocks, block; /* of radial functions. One pass over the neighbours takes a block */
  u32 degree;
  u32 densities;
  u32 rank;
  u32 core; /* an AceCoreKind */
} AceShape;

/* The sums A are by element, block, radial function and harmonic. One more is always zero. */
#define ACE_BLOCK_SUMS (SIZE(block) * HARMONICS(SIZE(degree)))
#define ACE_SUMS (SIZE(elements) * SIZE(blocks) * ACE_BLOCK_SUMS + 1u)

/* For an atom of one element and a neighbour of another. */
typedef struct AceBond {
  u32 basis;                                  /* an AceBasisKind */
  float cutoff, inverse_cutoff, inverse_fade; /* the fade ends at the cutoff */
  float lambda, least_exponential, stretch;   /* exp(-lambda), and 1 over 1 less that */
  float inner_start, inner_end, inverse_inner_width;
  float core_strength, core_decay;
  float zbl_potential[3], zbl_truncation[3];
} AceBond;

typedef struct AceCentre {
  float scale, offset;
  float core_end, inverse_core_width; /* of the fall of the embedding with the core's energy */
  u32 shifted;                        /* 1 for FinnisSinclairShiftedScaled */
  u32 first_stem, end_stem, first_leaf;
} AceCentre;

/* Of one density: weight f(rho), with f = (z + shift e^-z)^power - lift e^-z for z = |rho|. Without
   the shift, `lift` is the slope that f has at zero. */
typedef struct AceEmbedding {
  float weight, power, shift, lift;
} AceEmbedding;

/* One of the complex sums A: the sum at `place`, plus i times the sign times the next. */
typedef struct ALIGNED(8) AceFactor {
  u32 place;
  float sign;
} AceFactor;

/* The products of two or more factors form a tree, whose stems are listed depth first. A stem is
   the product of its factor and those above it. Each of its leaves is a last factor, and has a
   coefficient for each density. */
typedef struct ALIGNED(16) AceStem {
  AceFactor factor;
  u32 end_leaf;
  u32 next_depth; /* the number of factors above the next stem */
} AceStem;

/* What rounding to a float leaves of a coefficient is the same for every atom. Without it, the
   pressure would have a bias. */
typedef struct ALIGNED(8) AceCoefficient {
  float rounded, rest;
} AceCoefficient;

/* A row of `radial_series` is for a block of a bond, and has the coefficients of each radial
   function and degree in turn. One of `linear_series` is for a bond, and has those of each density
   in the terms of rank 1. `norms` turns each sum into that of a complex harmonic. */
#define ACE_PARAMETERS                                                                      \
  IN(AceBond, bonds), IN(Cubic, radial_series), IN(Cubic, linear_series), IN(Cubic, norms), \
      IN(AceCentre, centres), IN(AceEmbedding, embeddings), IN(AceStem, stems),             \
      IN(AceFactor, leaves), IN(AceCoefficient, coefficients), UNUSED AceShape shape
#define ACE_ARGUMENTS                                                                           \
  bonds, radial_series, linear_series, norms, centres, embeddings, stems, leaves, coefficients, \
      shape
