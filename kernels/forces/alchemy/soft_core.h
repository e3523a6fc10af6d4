/* A pair whose energy is (1 - lambda) V_A(r_A) + lambda V_B(r_B), with the soft core of Beutler,
   Mark, van Schaik, Gerber and van Gunsteren, Chem. Phys. Lett. 222, 529 (1994):
   r_A^6 = r^6 + alpha sigma_A^6 lambda^p, and likewise r_B with 1 - lambda. */

typedef struct PerturbedPair {
  float r2;
  PairRow rows[2];
  float products[2]; /* of the charges and Coulomb's constant. They are zero beyond its cutoff */
  u32 truncation;
} PerturbedPair;

typedef struct MixedPair {
  float energy, force_over_r;
  float coul, vdw; /* the energy's slopes by those lambdas */
} MixedPair;

/* Atoms may pass through each other. This keeps their powers of r within range. */
FUNCTION float least_apart(float r2) { return choose(r2 > 0x1p-20f, r2, 0x1p-20f); }

FUNCTION float cube_root(float x) {
  const float guess = exponential(logarithm(x) * (1.0f / 3));
  return fma(fms(x, reciprocal(guess * guess), guess), 1.0f / 3, guess);
}

/* Returns alpha sigma^6. Only a pair that lacks its repulsion in one state is soft. */
FUNCTION float core_of(AlchemyForm form, const PerturbedPair* pair, PairRow row) {
  if (pair->rows[0].potential[0] > 0.0f && pair->rows[1].potential[0] > 0.0f) return 0.0f;
  /* A row that has no attraction has one that is too small to count. */
  const bool sized = row.potential[0] > 0.0f && row.potential[1] * 0x1p56f > row.potential[0];
  const float sigma6 = sized ? 0.5f * row.potential[0] * reciprocal(row.potential[1]) : form.sigma6;
  return form.alpha * choose(form.soft_charges != 0u && sigma6 < form.sigma6, form.sigma6, sigma6);
}

/* One state of one part of the pair. */
typedef struct SoftState {
  float weight, sign; /* the state's share of the energy, and the slope of that by lambda */
  float r2;           /* of the soft distance */
  float stretch;      /* the slope of its sixth power by lambda */
} SoftState;

FUNCTION SoftState soft_state(AlchemyForm form, u32 state, float lambda, float r2, float core) {
  const float away = state == 0u ? lambda : 1.0f - lambda, sign = state == 0u ? -1.0f : 1.0f;
  const float added = core * (form.squared ? away * away : away);
  const SoftState soft = {state == 0u ? 1.0f - lambda : lambda, sign,
                          added > 0.0f ? cube_root(fma(r2 * r2, r2, added)) : r2,
                          -sign * core * (form.squared ? 2.0f * away : 1.0f)};
  return soft;
}

/* `term` is that at the soft distance. Returns the slope by lambda. A state with no weight adds
   nothing, even where its term is infinite. */
FUNCTION float add_state(MixedPair* sum, float r2, SoftState soft, PairTerm term) {
  if (soft.weight == 0.0f) return soft.sign * term.energy;
  const float inverse = reciprocal(soft.r2), ratio = choose(soft.r2 == r2, 1.0f, r2 * inverse);
  const float force = soft.weight * term.force_over_r;
  sum->energy = fma(soft.weight, term.energy, sum->energy);
  sum->force_over_r = fma(force, ratio * ratio, sum->force_over_r);
  return fnma(force * inverse * inverse, soft.stretch * (1.0f / 6), soft.sign * term.energy);
}

FUNCTION PairTerm bare_charges(float product, float r2) {
  const float inv_r2 = reciprocal(r2), energy = product * square_root(inv_r2);
  const PairTerm term = {energy, energy * inv_r2};
  return term;
}

FUNCTION PairTerm lennard_jones_of(PairRow row, u32 truncation, float r2) {
  const PairForm form = {POTENTIAL_LENNARD_JONES, truncation, 0u, 0u, 0u, 0u, 0u, 0u};
  const Position none = {0u, 0u, 0u, 0u};
  // NOLINTNEXTLINE(modernize-use-nullptr): OpenCL C has none
  return truncated_term(form, r2, reciprocal(r2), coefficients_of(form, 0, row, none, none));
}

/* The soft distance is what the Lennard-Jones cutoff applies to. */
FUNCTION MixedPair mixed_pair(AlchemyForm form, const PerturbedPair* pair, Lambdas lambdas) {
  MixedPair sum = {0.0f, 0.0f, 0.0f, 0.0f};
  UNROLLED
  for (u32 state = 0u; state < 2u; ++state) {
    const PairRow row = pair->rows[state];
    const float core = core_of(form, pair, row);
    if (pair->products[state] != 0.0f) {
      const SoftState soft =
          soft_state(form, state, lambdas.coul, pair->r2, form.soft_charges ? core : 0.0f);
      sum.coul += add_state(&sum, pair->r2, soft, bare_charges(pair->products[state], soft.r2));
    }
    if (!(pair->r2 < row.cutoff2)) continue;
    const SoftState soft = soft_state(form, state, lambdas.vdw, pair->r2, core);
    if (soft.r2 < row.cutoff2)
      sum.vdw += add_state(&sum, pair->r2, soft, lennard_jones_of(row, pair->truncation, soft.r2));
  }
  return sum;
}
