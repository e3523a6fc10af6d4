/* What the host shares with the kernels that pass over pairs. */

/* The embedded-atom method is two passes over the pairs. The first sums each atom's density in the
   place of a force's x. The second takes the forces, from the sites that the first has left. */
enum PairPotentialKind {
  POTENTIAL_LENNARD_JONES,
  POTENTIAL_MORSE,
  POTENTIAL_BUCKINGHAM,
  POTENTIAL_YUKAWA,
  POTENTIAL_SOFT,
  POTENTIAL_TABLE,
  POTENTIAL_DENSITY,
  POTENTIAL_EMBEDDED,
  POTENTIAL_CHARGED, /* Lennard-Jones and Coulomb at once */
  POTENTIAL_ZBL
};

enum TruncationKind {
  TRUNCATION_NONE,
  TRUNCATION_SHIFT,
  TRUNCATION_FORCE_SHIFT,
  TRUNCATION_SWITCH,
  TRUNCATION_FORCE_SWITCH,
  TRUNCATION_POTENTIAL_SWITCH
};

/* The structure of a pair force. Hot kernels are specialised on it. */
typedef struct PairForm {
  u32 potential;
  u32 truncation;
  u32 species; /* or elements, for POTENTIAL_EMBEDDED */
  u32 tilted;  /* 1 if the box has off-diagonal elements, or SKEWED */
  u32 tight;   /* the cutoff is so near half the box that rounding could let that distance in */
  u32 charged; /* positions have charges */
  u32 terms;   /* of a Screening's force. Its energy has one more */
  u32 linear;  /* a Screening has a linear term */
} PairForm;

/* The coefficients of one pair of species, in force quanta and lengths. Each formula says what its
   entries mean. */
typedef struct ALIGNED(16) PairRow {
  float cutoff2;
  float potential[3];
  float truncation[4];
} PairRow;

/* One interval of a table: a polynomial in the distance from its middle, in intervals. An entry's
   cubics lie after its rows, and are numbered from the start of those. */
typedef struct ALIGNED(16) Cubic {
  float c0, c1, c2, c3;
} Cubic;

/* Cubics are numbered by floats that have this added, so that the number is in their last bits. */
#define INDEX_BIAS 12582912.0f /* 1.5 * 2^23 */
#define MOST_CUBICS 4194304u
/* The difference between the bits of those two floats. */
#define ONE_LESS_ROOT_HALF 0x004afb0du

/* The embedding function of a species. These follow the rows of POTENTIAL_DENSITY, and are as
 * large.
 */
typedef struct ALIGNED(16) Embedding {
  float scale, last, first; /* see place_in_table */
  float end;                /* the density beyond which it is a straight line */
  u32 element, element_mask;
  u32 unused[2];
} Embedding;

#define MOST_SCREENING_TERMS 24u

/* Two charges have the energy q q (strength / r - S), where S is a polynomial in scale r^2 - 1,
   less linear r. This follows the rows of POTENTIAL_CHARGED, and is as large as seven of them. */
typedef struct ALIGNED(16) Screening {
  float cutoff2, strength, scale, linear;
  float knee2; /* see narrow_weight */
  float unused[3];
  float force[MOST_SCREENING_TERMS]; /* the polynomial's -slope / r, from the constant term up */
  float energy[MOST_SCREENING_TERMS];
} Screening;

/* A site is a Position whose fourth word is the slope of the atom's embedding function, as a float
   that has the atom's element in its last bits. There are up to five of those. */
#define MOST_ELEMENTS 32u
