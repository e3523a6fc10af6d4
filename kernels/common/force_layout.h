/* The data of the force field that the host and the kernels share, by the rules of layout.h. */

enum PairPotentialKind { POTENTIAL_LENNARD_JONES };

enum TruncationKind {
  TRUNCATION_NONE,
  TRUNCATION_SHIFT,
  TRUNCATION_FORCE_SHIFT,
  TRUNCATION_SWITCH,
  TRUNCATION_FORCE_SWITCH
};

/* The structure of a pair force. Hot kernels are specialised on it. */
typedef struct PairForm {
  u32 potential;
  u32 truncation;
  u32 species;
  u32 tilted; /* the box has off-diagonal elements */
  u32 tight;  /* the cutoff is so near half the box that rounding could let that distance in */
} PairForm;

/* The coefficients of one pair of species, in force quanta and lengths. Each formula says what its
   entries mean. */
typedef struct ALIGNED(16) PairRow {
  float cutoff2;
  float potential[3];
  float truncation[4];
} PairRow;

/* A pair force with a component of this many quanta, 2^40, stops the run. */
#define FORCE_LIMIT 1099511627776.0f

/* One launch of one entry of the force field. */
typedef struct PairPass {
  PairForm form;
  ListPart part;
  u32 actions;
  u32 elapsed;        /* steps since the start of the batch */
  u32 entry;          /* its index in the force field */
  u32 total_count;    /* per replica */
  float narrow_bound; /* see narrow_sum_is_exact */
} PairPass;
