/* One pair's share of a 32-bit sum. The program is specialised by PAIR_FORM, the members of a
 * PairForm. */

FUNCTION ForcePass specialized(ForcePass pass) {
  const PairForm form = {PAIR_FORM};
  pass.form = form;
  pass.actions &= ADD_FORCE | BEGIN_STEP | CAP_FORCES | WIDE_FORCES | TALLY_STRESS;
  return pass;
}

/* What stays the same along a row. With one or two species, the coefficients are in registers. */
typedef struct RowContext {
  PairForm form;
  BoxMatrix box;
  Position self;
  PairRow with_first, with_last;
  GLOBAL const PairRow *table, *rows;
} RowContext;

/* ZBL has a switch of its own, in the place of a truncation. */
FUNCTION PairRow load_row(GLOBAL const PairRow* address, PairForm form) {
  const bool is_short =
      TRUNCATION_OF(form) == TRUNCATION_NONE && POTENTIAL_OF(form) != POTENTIAL_ZBL;
  const uint4 a = load_cached((GLOBAL const uint4*)address);
  const uint4 b = is_short ? a : load_cached((GLOBAL const uint4*)address + 1);
  const PairRow row = {
      float_from_bits(a.x),
      {float_from_bits(a.y), float_from_bits(a.z), float_from_bits(a.w)},
      {float_from_bits(b.x), float_from_bits(b.y), float_from_bits(b.z), float_from_bits(b.w)}};
  return row;
}

FUNCTION RowContext context_of(PairForm form, GLOBAL const Replica* replica,
                               GLOBAL const PairRow* table, Position self) {
  RowContext context;
  context.form = form;
  context.box = replica->box;
  context.self = self;
  context.table = table;
  context.rows =
      form.species == 1u ? table : table + (self.species & kind_mask(form)) * form.species;
  context.with_first = load_row(context.rows, form);
  context.with_last = load_row(context.rows + form.species - 1u, form);
  return context;
}

FUNCTION PairRow row_with(RowContext context, u32 species) {
  if (context.form.species > 2u) return load_row(context.rows + species, context.form);
  const bool first = context.form.species == 1u || species == 0u;
  const PairRow a = context.with_first;
  const PairRow b = context.with_last;
  PairRow row;
  row.cutoff2 = choose(first, a.cutoff2, b.cutoff2);
#pragma unroll
  for (int k = 0; k < 3; ++k) row.potential[k] = choose(first, a.potential[k], b.potential[k]);
#pragma unroll
  for (int k = 0; k < 4; ++k) row.truncation[k] = choose(first, a.truncation[k], b.truncation[k]);
  return row;
}

/* Outside the cutoff, the term is zero. A density takes the place of its force. */
typedef struct Pair {
  Vector d;
  float r2;
  PairTerm term;
  float coulomb; /* a part of the energy */
  float weight;  /* of its magnitude in a narrow sum */
} Pair;

FUNCTION Pair pair_with(RowContext context, Position other, bool real_entry) {
  const PairRow row = row_with(context, other.species & kind_mask(context.form));
  Pair pair;
  pair.d = separation(context.box, context.form.tilted, context.self, other);
  pair.r2 = norm2(pair.d);
  const bool charges = READS_CHARGES(context.form);
  GLOBAL const Screening* screening =
      screening_of(context.form, (GLOBAL const Cubic*)context.table);
  const float cutoff2 = charges ? SCREENING(cutoff2) : row.cutoff2;
  const bool inside = real_entry && pair.r2 < cutoff2 &&
                      !(context.form.tight && half_a_box_apart(context.self, other));
  const PairCoefficients c = coefficients_of(context.form, context.table, row, context.self, other);
  PairTerm term = pair_term(context.form, pair.r2, c);
  if (SUMS_A_SCALAR(context.form)) term.force_over_r = scalar_term(pair.r2, c);
  pair.term.energy = choose(inside, term.energy, 0.0f);
  pair.term.force_over_r = choose(inside, term.force_over_r, 0.0f);
  pair.coulomb = 0.0f;
  pair.weight = 1.0f;
  if (charges) {
    pair.coulomb =
        choose(inside, coulomb_energy(context.form, pair.r2, reciprocal(pair.r2), c), 0.0f);
    pair.weight = narrow_weight(screening, pair.r2);
  }
  return pair;
}

FUNCTION NarrowSum plus_force(NarrowSum sum, Pair pair) {
  sum.x += (u32)round_to_i32(pair.term.force_over_r * pair.d.x);
  sum.y += (u32)round_to_i32(pair.term.force_over_r * pair.d.y);
  sum.z += (u32)round_to_i32(pair.term.force_over_r * pair.d.z);
  sum.magnitudes = fma(magnitude(pair.term.force_over_r), pair.weight, sum.magnitudes);
  return sum;
}

FUNCTION NarrowSum plus_pair(NarrowSum sum, RowContext context, Position other, bool real_entry) {
  const Pair pair = pair_with(context, other, real_entry);
  if (!SUMS_A_SCALAR(context.form)) return plus_force(sum, pair);
  sum.x += (u32)round_to_i32(pair.term.force_over_r);
  sum.magnitudes += magnitude(pair.term.force_over_r);
  return sum;
}

FUNCTION NarrowSum merged(NarrowSum a, NarrowSum b) {
  const NarrowSum sum = {a.x + b.x, a.y + b.y, a.z + b.z, a.magnitudes + b.magnitudes};
  return sum;
}
