/* A PairRow for each lane, and what else some formulas need. */
typedef struct PairCoefficients {
  real cutoff2;
  real potential[3];
  real truncation[4];
  GLOBAL const Cubic* cubics;
  real own_factor,
      other_factor; /* the slopes of the atoms' embedding functions, or their charges */
} PairCoefficients;

/* The force on atom i is force_over_r times (r_i - r_j). */
typedef struct PairTerm {
  real energy;
  real force_over_r;
} PairTerm;

/* No nearer atoms have other terms. It keeps a root and a reciprocal in range. */
FUNCTION real apart(real r2) { return choose(r2 > R(0x1p-60f), r2, R(0x1p-60f)); }

/* A force that is NaN counts as a repulsion. */
FUNCTION real capped(real force_over_r, real r2) {
  const real most = R(FORCE_CAP) * square_root(reciprocal(apart(r2)));
  const real least = R(0.0f) - most;
  return choose(force_over_r < most, choose(force_over_r > least, force_over_r, least), most);
}
