/* A PairRow, for each lane. */
typedef struct PairCoefficients {
  real cutoff2;
  real potential[3];
  real truncation[4];
} PairCoefficients;

/* The force on atom i is force_over_r times (r_i - r_j). */
typedef struct PairTerm {
  real energy;
  real force_over_r;
} PairTerm;
