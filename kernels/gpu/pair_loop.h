/* One thread's part of an atom's pair sum. THREADS_PER_ATOM threads share a row, four entries at a
   time. The program is specialised by PAIR_FORM, the members of a PairForm. */

FUNCTION PairPass specialized(PairPass pass) {
  const PairForm form = {PAIR_FORM};
  pass.form = form;
  pass.actions &= ADD_FORCE | BEGIN_STEP;
  return pass;
}

/* What stays the same along a row. */
typedef struct RowContext {
  PairForm form;
  Triangle box;
  Position self;
  PairRow only_row;
  GLOBAL const PairRow* rows;
} RowContext;

FUNCTION PairRow load_row(GLOBAL const PairRow* address, u32 truncation) {
  const uint4 a = load_cached((GLOBAL const uint4*)address);
  const uint4 b = truncation == TRUNCATION_NONE ? a : load_cached((GLOBAL const uint4*)address + 1);
  const PairRow row = {
      float_from_bits(a.x),
      {float_from_bits(a.y), float_from_bits(a.z), float_from_bits(a.w)},
      {float_from_bits(b.x), float_from_bits(b.y), float_from_bits(b.z), float_from_bits(b.w)}};
  return row;
}

FUNCTION NarrowSum plus_pair(NarrowSum sum, RowContext context, Position other, bool real_entry) {
  const PairForm form = context.form;
  const PairRow row = form.species == 1u ? context.only_row
                                         : load_row(context.rows + other.species, form.truncation);
  const Vector d = separation(context.box, form.tilted, context.self, other);
  const float r2 = norm2(d);
  const bool inside =
      real_entry && r2 < row.cutoff2 && !(form.tight && half_a_box_apart(context.self, other));
  const float force_over_r =
      choose(inside, pair_term(form, r2, coefficients_of(row)).force_over_r, 0.0f);
  sum.x += (u32)round_to_i32(force_over_r * d.x);
  sum.y += (u32)round_to_i32(force_over_r * d.y);
  sum.z += (u32)round_to_i32(force_over_r * d.z);
  sum.magnitudes += magnitude(force_over_r);
  return sum;
}

FUNCTION NarrowSum merged(NarrowSum a, NarrowSum b) {
  const NarrowSum sum = {a.x + b.x, a.y + b.y, a.z + b.z, a.magnitudes + b.magnitudes};
  return sum;
}

/* The first `count` of four entries. The others name the atom itself. */
FUNCTION NarrowSum plus_four_pairs(NarrowSum sum, RowContext context,
                                   GLOBAL const Position* positions, uint4 entries, u32 count) {
  const Position a = load_position(positions + entries.x);
  const Position b = load_position(positions + entries.y);
  const Position c = load_position(positions + entries.z);
  const Position d = load_position(positions + entries.w);
  sum = plus_pair(sum, context, a, true);
  sum = plus_pair(sum, context, b, count > 1u);
  sum = plus_pair(sum, context, c, count > 2u);
  return plus_pair(sum, context, d, count > 3u);
}

FUNCTION NarrowSum sum_of_lane(PAIR_FORCES_PARAMETERS, u32 replica_number, u32 row_number,
                               u32 lane) {
  GLOBAL const Replica* replica = replicas + replica_number;
  const u32 slot = replica->first_slot + pass.part.first_atom + row_number;
  const u32 count = lengths[slot];
  GLOBAL const uint4* next =
      (GLOBAL const uint4*)(list + row_offset(pass.part, replica_number, row_number, LIST_SLICE)) +
      lane * LIST_SLICE;

  RowContext context;
  context.form = pass.form;
  context.box = replica->box;
  context.self = load_position(positions + slot);
  context.only_row = table[0];
  context.rows = table + context.self.species * pass.form.species;

  NarrowSum sum = {0u, 0u, 0u, 0.0f};
  i32 left = (i32)count - (i32)(4u * lane);
  if (left <= 0) return sum;
  /* Entries are fetched one turn ahead: they come from device memory, and positions wait on them.
   */
  uint4 entries = load_streamed(next);
  for (; left > 4 * THREADS_PER_ATOM; left -= 4 * THREADS_PER_ATOM) {
    next += THREADS_PER_ATOM * LIST_SLICE;
    const uint4 coming = load_streamed(next);
    sum = plus_four_pairs(sum, context, positions, entries, 4u);
    entries = coming;
  }
  return plus_four_pairs(sum, context, positions, entries, (u32)left);
}

FUNCTION bool has_row(GLOBAL const Replica* replica, ListPart part, u32 row_number) {
  return row_number < part.rows && part.first_atom + row_number < replica->atoms;
}
