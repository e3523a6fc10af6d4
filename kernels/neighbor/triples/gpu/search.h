/* The row of one own triple. Each of its SEARCHERS threads compares the lead with those of its part
   of the candidates. It keeps a bit for each that is near, and for each that is in doubt. It then
   tests all nine pairs of those in doubt, and drafts an entry for each that is left. */

/* The candidates for which the threads of a row have one mask each. The first of a thread's 32 has
   the highest bit. */
#define MASK_SPAN (32u * SEARCHERS)
#define THREAD_MASKS MASKS_AT_ONCE(GROUP_SIZE)
/* So many rows go through the same candidates, which their threads then read together. */
#define ROWS_ALIKE (32u / SEARCHERS)

/* The candidates that a thread goes through. Its masks for the own triples come first. */
typedef struct Course {
  u32 own_masks, masks;
  u32 own_base,
      other_base; /* plus a mask's number times MASK_SPAN, they give its first candidate */
  u32 own_end, other_end;
} Course;

FUNCTION u32 first_of_mask(Course course, u32 number) {
  return (number < course.own_masks ? course.own_base : course.other_base) + number * MASK_SPAN;
}

/* The bits of a mask whose candidates lie before `end`. */
FUNCTION u32 bits_before(u32 first, u32 end) {
  return ~(u32)((u64)NEVER >> min((max(end, first) - first + SEARCHERS - 1u) / SEARCHERS, 32u));
}

FUNCTION u32 layer_of_row(Workspace space, u32 row) {
  u32 layer = 0u;
#pragma unroll
  for (u32 step = LAYERS / 2u; step > 0u; step /= 2u) {
    if (space.counters[LAYER_STARTS + layer + step] <= row) layer += step;
  }
  return layer;
}

FUNCTION Course course_of(Workspace space, TripleRoom room, u32 row, u32 rows) {
  const float reach =
      1.001f * fma(2.0f, float_from_bits(space.counters[COUNT_EXTENT]), room.cutoff);
  const u32 layers =
      ((u32)fmin(reach * reciprocal(space.box.zz), 0x1p31f) >> space.layer_bits) + 2u;
  const u32 highest = layer_of_row(space, min(row | (ROWS_ALIKE - 1u), rows - 1u));
  LOCAL const u32* begins =
      space.counters + LAYER_STARTS + layer_of_row(space, row / ROWS_ALIKE * ROWS_ALIKE);
  LOCAL const u32* ends = space.counters + LAYER_STARTS + min(highest + layers, LAYERS);
  Course course;
  /* Only a brick's first part lists the own triples with each other. */
  course.own_end = GROUP % room.parts == 0u ? ends[0] : begins[0];
  course.other_end = ends[LAYERS];
  course.own_masks = (course.own_end - begins[0] + MASK_SPAN - 1u) / MASK_SPAN;
  course.masks =
      course.own_masks + (course.other_end - begins[LAYERS] + MASK_SPAN - 1u) / MASK_SPAN;
  course.own_base = begins[0] + MEMBER % SEARCHERS;
  course.other_base = begins[LAYERS] + MEMBER % SEARCHERS - course.own_masks * MASK_SPAN;
  return course;
}

/* Goes through the bits of up to THREAD_MASKS masks in one loop, so that no thread waits for the
   others at the end of each mask. */
typedef struct BitCursor {
  u32 filled;             /* a bit for each mask to come that has any */
  u32 mask, number, last; /* what is left of the present one, its number, and its last candidate */
} BitCursor;

/* Returns the bit. `done` masks came before those in `masks`. */
FUNCTION u32 take_bit(BitCursor* cursor, LOCAL const u32* masks, Course course, u32 done) {
  if (cursor->mask == 0u) {
    cursor->number = highest_bit(cursor->filled);
    cursor->filled ^= 1u << cursor->number;
    cursor->mask = masks[cursor->number * GROUP_SIZE];
    cursor->last = first_of_mask(course, done + cursor->number) + 31u * SEARCHERS;
  }
  const u32 bit = highest_bit(cursor->mask);
  cursor->mask ^= 1u << bit;
  return bit;
}

#ifndef BYTE_ARITHMETIC
FUNCTION u32 byte_gaps(u32 a, u32 b) {
  u32 gaps = 0u;
#pragma unroll
  for (u32 shift = 0u; shift < 32u; shift += 8u)
    gaps |= (u32)abs((i32)(a >> shift & 0xffu) - (i32)(b >> shift & 0xffu)) << shift;
  return gaps;
}

FUNCTION u32 plus_byte_products(u32 sum, u32 a, u32 b) {
#pragma unroll
  for (u32 shift = 0u; shift < 32u; shift += 8u) sum += (a >> shift & 0xffu) * (b >> shift & 0xffu);
  return sum;
}
#endif

/* Fills a thread's masks, and returns a bit for each that has doubts, plus 2^16 times those that
   have near ones. Leads count as near a little beyond their own reach, where nearly all triples
   are within that of their other atoms. */
FUNCTION u32 compare_leads(Workspace space, TripleRoom room, Course course, u32 row, u32 layer,
                           u32 done, LOCAL u32* near_masks, LOCAL u32* doubts) {
  const CoarseGrid grid = coarse_grid(space, room);
  const Point lead = space.leads[row];
  const float share = fma(lead.x, lead.x, fma(lead.y, lead.y, fms(lead.z, lead.z, lead.excess)));
  const u32 own = space.coarse[row] & 0xffffffu, lack = space.coarse[row] >> 24;
  const u32 near_start = 0u - (u32)(2.18f * share * grid.scale * grid.scale);
  const u32 possible_start = lack * lack - (u32)(2.0f * grid.largest_share) - 2u;
  u32 filled = 0u;
#pragma unroll 1
  for (u32 n = 0u; n < min(THREAD_MASKS, course.masks - done); ++n) {
    const u32 first = first_of_mask(course, done + n);
    LOCAL const u32* leads = space.coarse + first;
    u32 near = 0u, possible = 0u;
#pragma unroll
    for (u32 k = 0u; k < 32u; ++k) {
      const u32 gaps = byte_gaps(own, leads[k * SEARCHERS]);
      near = shifted_in(near, plus_byte_products(near_start, gaps, gaps & 0xffffffu));
      possible = shifted_in(possible, plus_byte_products(possible_start, gaps, gaps));
    }
    const bool among_own = done + n < course.own_masks;
    possible &=
        bits_before(first, among_own ? course.own_end : course.other_end) &
        ~bits_before(first, space.counters[LAYER_STARTS + layer + (among_own ? 0u : LAYERS)]);
    near_masks[n * GROUP_SIZE] = possible & near;
    doubts[n * GROUP_SIZE] = possible & ~near;
    filled |= (((possible & ~near) != 0u ? 1u : 0u) | ((possible & near) != 0u ? 0x10000u : 0u))
              << n;
  }
  return filled;
}

/* An own point has its place times -2. */
FUNCTION Point own_point(Point point) {
  const Point result = {-2.0f * point.x, -2.0f * point.y, -2.0f * point.z, point.excess};
  return result;
}

/* The square of two points' distance, less their shares, but for the own point's excess. */
FUNCTION float partial_distance(Point own, Point other) {
  return fma(own.x, other.x, fma(own.y, other.y, fma(own.z, other.z, other.excess)));
}

/* Returns a bit for each mask of near candidates that it has added to. */
FUNCTION u32 settle_doubts(Workspace space, Course course, u32 row, u32 done, u32 filled,
                           LOCAL u32* near_masks, LOCAL const u32* doubts) {
  const Point own[3] = {own_point(space.leads[row]), own_point(space.seconds[row]),
                        own_point(space.thirds[row])};
  BitCursor cursor = {filled, 0u, 0u, 0u};
  u32 added = 0u;
#pragma unroll 1
  while ((cursor.mask | cursor.filled) != 0u) {
    const u32 bit = take_bit(&cursor, doubts, course, done), place = cursor.last - bit * SEARCHERS;
    const Point lead = space.leads[place], second = space.seconds[place],
                third = space.thirds[place];
    u32 signs = 0u;
#pragma unroll
    for (u32 p = 0u; p < 3u; ++p) {
      signs |= float_bits(own[p].excess + fmin(partial_distance(own[p], lead),
                                               fmin(partial_distance(own[p], second),
                                                    partial_distance(own[p], third))));
    }
    near_masks[cursor.number * GROUP_SIZE] |= signs >> 31 << bit;
    added |= signs >> 31 << cursor.number;
  }
  return added;
}

/* What a row's entries depend on, beside the other triple. */
typedef struct Row {
  u32 number, key;
  Partners partners;
  u32 own_layer_end, other_layer_begin, other_layer_end;
} Row;

FUNCTION Row row_at(BUILD_TRIPLES_PARAMETERS, Workspace space, u32 number, u32 layer) {
  LOCAL const u32* starts = space.counters + LAYER_STARTS + layer;
  const u32 key = space.keys[number];
  const Row row = {number,
                   key,
                   partners_of(triples, partners, key),
                   starts[1],
                   starts[LAYERS],
                   starts[LAYERS + 1u]};
  return row;
}

/* A row's draft has the entries of TRIPLE_ANY from its start, and those of its own kind from its
   end. Its length counts the first, plus 2^16 times the others. */
FUNCTION void draft_entries(BUILD_TRIPLES_PARAMETERS, Workspace space, Course course, Row row,
                            u32 done, u32 filled, LOCAL const u32* near_masks) {
  GLOBAL u32* draft = drafts + space.block * room.rows * room.capacity;
  const u32 start = row.number * room.capacity;
  /* Only a triple of TRIPLE_ANY can have pairs within itself, and it is alike to none. */
  const bool any = (row.key & KIND_BITS) == TRIPLE_ANY;
  const u32 least_key = row.key + (any ? 0u : 1u),
            kind = any ? (u32)TRIPLE_NONE : row.key & KIND_BITS;
  BitCursor cursor = {filled, 0u, 0u, 0u};
#pragma unroll 1
  while ((cursor.mask | cursor.filled) != 0u) {
    const u32 bit = take_bit(&cursor, near_masks, course, done),
              place = cursor.last - bit * SEARCHERS;
    const u32 key = space.keys[place];
    const bool level = place < row.own_layer_end ||
                       (place >= row.other_layer_begin && place < row.other_layer_end);
    const bool alike = (key & KIND_BITS) == kind;
    const u32 left_out = alike ? 0u : pairs_left_out(partners, row.partners, key);
    if ((level && key < least_key) || (key & row.key & INTERACTIONS) == 0u || left_out == ALL_NINE)
      continue;
    atomic_or_local(space.slots + place, LISTED);
    const u32 before = atomic_add_local(space.lengths + row.number, alike ? 0x10000u : 1u);
    if ((before >> 16) + (before & 0xffffu) < room.capacity)
      draft[start + (alike ? room.capacity - 1u - (before >> 16) : before & 0xffffu)] =
          row.number << OWN_SHIFT | left_out << LEFT_OUT_SHIFT | place;
  }
}

FUNCTION void search_row(BUILD_TRIPLES_PARAMETERS, Workspace space, u32 number, u32 rows) {
  const u32 layer = layer_of_row(space, number);
  const Course course = course_of(space, room, number, rows);
  LOCAL u32* near_masks = space.queue + MEMBER;
  LOCAL u32* doubts = near_masks + THREAD_MASKS * GROUP_SIZE;
#pragma unroll 1
  for (u32 done = 0u; done < course.masks; done += THREAD_MASKS) {
    const u32 filled = compare_leads(space, room, course, number, layer, done, near_masks, doubts);
    const u32 added =
        settle_doubts(space, course, number, done, filled & 0xffffu, near_masks, doubts);
    draft_entries(BUILD_TRIPLES_ARGUMENTS, space, course,
                  row_at(BUILD_TRIPLES_ARGUMENTS, space, number, layer), done, filled >> 16 | added,
                  near_masks);
  }
}
