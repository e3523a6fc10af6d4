/* A block's candidates in local memory: its own triples, and then those around and above them. Each
   of the two sections is sorted into thin layers along the third box vector. All blocks have the
   same layers, and a triple lists those of higher layers, and those of its own with higher ids. */

#define LAYERS 64u

/* What the threads of a group count together. */
enum Counter {
  COUNT_ROWS,
  COUNT_CANDIDATES,
  COUNT_HALO,
  COUNT_LONGEST,
  COUNT_EXTENT, /* the bits of the largest */
  COUNT_ENTRIES,
  /* The bits of the own triples' largest coordinate and of its negative, plus a bias, by axis. */
  COUNT_BOUNDS = COUNT_ENTRIES + TRIPLE_KINDS,
  COUNT_LAYERS = COUNT_BOUNDS + 6,
  /* Where each layer of the two sections begins, and where the last ends. */
  LAYER_STARTS = COUNT_LAYERS + 2u * LAYERS,
  COUNTERS = LAYER_STARTS + 2u * LAYERS + 1u
};

/* A place relative to the brick's middle. Two points are within reach if their excesses add up to
   less than twice the product of their places. */
typedef struct ALIGNED(16) Point {
  float x, y, z;
  float excess; /* its square, less its share */
} Point;

typedef struct Workspace {
  LOCAL u32* counters;
  /* By candidate. */
  LOCAL Point *leads, *seconds, *thirds;
  LOCAL u32* coarse; /* see CoarseGrid */
  LOCAL u32* keys;
  LOCAL u32* slots; /* LISTED is added to those that a row lists */
  LOCAL u32* queue; /* for each candidate: its slot, and then its layer above its place in that */
  LOCAL u32 *lengths, *firsts; /* by row: see search_row and place_rows */
  BoxMatrix box;
  Position middle;
  u32 brick, floor, layer_bits; /* `floor` is the fraction at which the first layer begins */
  float bias;
  u64 block;
} Workspace;

#define LISTED 0x80000000u

FUNCTION u32 half_brick(CellAxis axis) { return 0x80000000u / axis.cells + 2u; }

FUNCTION u32 middle_of(CellAxis axis, u32 brick) {
  return (2u * (brick % axis.cells) + 1u) * (0x80000000u / axis.cells);
}

FUNCTION CellSpan cells_between(CellAxis axis, u32 middle, u32 below, u32 above) {
  axis.reach = below / 2u + above / 2u + 2u;
  return cells_within_reach(axis, middle - below + axis.reach - 1u);
}

/* The room for rounding in a brick's middle is more than twice the number of bricks along an axis.
 */
#define MIDDLE_ERROR 0x10000u

FUNCTION CellSpan cells_of_brick(CellAxis cells, CellAxis bricks, u32 middle) {
  return cells_between(cells, middle, half_brick(bricks), half_brick(bricks) + MIDDLE_ERROR);
}

FUNCTION Workspace workspace_in(LOCAL uint4* scratch, LOCAL u32* counters,
                                GLOBAL const Replica* replica, TripleRoom room) {
  Workspace space;
  space.counters = counters;
  space.leads = (LOCAL Point*)scratch;
  space.seconds = space.leads + room.candidates;
  space.thirds = space.seconds + room.candidates;
  space.coarse = (LOCAL u32*)(space.thirds + room.candidates);
  space.keys = space.coarse + room.candidates + CANDIDATE_PADDING;
  space.slots = space.keys + room.candidates;
  space.lengths = space.slots + room.candidates;
  space.firsts = space.lengths + room.rows;
  space.queue = space.firsts + 2u * room.rows;
  space.box = replica->list_box;
  space.brick = GROUP / room.parts;
  const CellGrid bricks = room.bricks;
  const Position middle = {middle_of(bricks.x, space.brick),
                           middle_of(bricks.y, space.brick / bricks.x.cells),
                           middle_of(bricks.z, space.brick / bricks.x.cells / bricks.y.cells), 0u};
  space.middle = middle;
  space.layer_bits = highest_bit((half_brick(bricks.z) + bricks.z.reach) / (LAYERS - 2u)) + 1u;
  space.floor = (middle.z - half_brick(bricks.z)) >> space.layer_bits << space.layer_bits;
  space.bias = 64.0f * (room.cutoff + room.radius);
  space.block = (u64)REPLICA * room.blocks + GROUP;
  return space;
}

FUNCTION u32 layer_of(Workspace space, u32 z) { return (z - space.floor) >> space.layer_bits; }

FUNCTION Vector place_in(Workspace space, ReferencePosition reference) {
  return separation(space.box, TILTED, place_of(reference), space.middle);
}

FUNCTION void queue_candidate(Workspace space, TripleRoom room, u32 slot, u32 layer) {
  const u32 number = atomic_add_local(space.counters + COUNT_CANDIDATES, 1u);
  if (number >= room.candidates) return;
  space.queue[2u * number] = slot;
  space.queue[2u * number + 1u] =
      layer << 16 | atomic_add_local(space.counters + COUNT_LAYERS + layer, 1u);
}

FUNCTION void queue_own(Workspace space, TripleRoom room, u32 slot, ReferencePosition lead,
                        float extent) {
  atomic_add_local(space.counters + COUNT_ROWS, 1u);
  queue_candidate(space, room, slot, layer_of(space, lead.z));
  const Vector place = place_in(space, lead);
#pragma unroll
  for (u32 axis = 0u; axis < 3u; ++axis) {
    const float x = component(place, axis);
    atomic_raise_local(space.counters + COUNT_BOUNDS + axis, float_bits(space.bias + extent + x));
    atomic_raise_local(space.counters + COUNT_BOUNDS + 3u + axis,
                       float_bits(space.bias + extent - x));
  }
}

/* The box around all that the own atoms can reach. */
typedef struct Bounds {
  Vector middle, half_edges;
} Bounds;

FUNCTION Bounds bounds_in(Workspace space) {
  LOCAL const u32* bits = space.counters + COUNT_BOUNDS;
  const Vector high = {float_from_bits(bits[0]) - space.bias, float_from_bits(bits[1]) - space.bias,
                       float_from_bits(bits[2]) - space.bias};
  const Vector low = {space.bias - float_from_bits(bits[3]), space.bias - float_from_bits(bits[4]),
                      space.bias - float_from_bits(bits[5])};
  const Vector half_edges = times(0.5f, difference(high, low));
  const Bounds bounds = {difference(high, half_edges), half_edges};
  return bounds;
}

FUNCTION bool may_reach_brick(Workspace space, TripleRoom room, Bounds bounds,
                              ReferencePosition lead, float extent) {
  const Vector p = difference(place_in(space, lead), bounds.middle);
  const Vector gap = {fmax(magnitude(p.x) - bounds.half_edges.x, 0.0f),
                      fmax(magnitude(p.y) - bounds.half_edges.y, 0.0f),
                      fmax(magnitude(p.z) - bounds.half_edges.z, 0.0f)};
  const float reach = 1.001f * (room.cutoff + extent);
  return norm2(gap) <= reach * reach &&
         lead.z - space.floor <= space.middle.z + room.bricks.z.reach - space.floor;
}

FUNCTION bool in_brick(Workspace space, TripleRoom room, ReferencePosition lead) {
  const CellGrid bricks = {
      {room.bricks.x.cells, 1u, 0u}, {room.bricks.y.cells, 1u, 0u}, {room.bricks.z.cells, 1u, 0u}};
  return cell_of(bricks, place_of(lead)) == space.brick;
}

/* The threads that go along one row of cells together. */
#define CREW (GROUP_SIZE < 16 ? GROUP_SIZE : 16u)

/* Queues the own triples, or else the others, from every `stride`-th row of cells. */
FUNCTION void gather(BUILD_TRIPLES_PARAMETERS, Workspace space, CellRange range, u32 first_row,
                     u32 stride, bool own) {
  const Bounds none = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}},
               bounds = own ? none : bounds_in(space);
  float most_extent = 0.0f;
  for (u32 number = first_row + MEMBER / CREW * stride; number < range.y.count * range.z.count;
       number += GROUP_SIZE / CREW * stride) {
    const AtomRun run = row_of_cells(replicas + REPLICA, cell_starts, range, number);
    const u32 unwrapped = run.end - run.begin;
    const u32 count = unwrapped + run.wrapped_end - run.wrapped_begin;
    /* Four atoms at a time, so that the latencies of their loads overlap. */
#pragma unroll 1
    for (u32 first = MEMBER % CREW; first < count; first += 4u * CREW) {
      u32 slots[4];
      TripleSlots others[4];
      ReferencePosition leads[4];
#pragma unroll
      for (u32 k = 0u; k < 4u; ++k) {
        const u32 n = min(first + k * CREW, count - 1u);
        slots[k] = n < unwrapped ? run.begin + n : run.wrapped_begin + n - unwrapped;
        others[k] = members[slots[k]];
        leads[k] = references[slots[k]];
      }
#pragma unroll
      for (u32 k = 0u; k < 4u; ++k) {
        if (first + k * CREW >= count || (others[k].key & KIND_BITS) == TRIPLE_NONE ||
            own != in_brick(space, room, leads[k]) ||
            !(own || may_reach_brick(space, room, bounds, leads[k], others[k].extent)))
          continue;
        most_extent = fmax(most_extent, others[k].extent);
        if (own) {
          queue_own(space, room, slots[k], leads[k], others[k].extent);
        } else {
          queue_candidate(space, room, slots[k], LAYERS + layer_of(space, leads[k].z));
        }
      }
    }
  }
  if (most_extent > 0.0f)
    atomic_raise_local(space.counters + COUNT_EXTENT, float_bits(most_extent));
}

FUNCTION void gather_own(BUILD_TRIPLES_PARAMETERS, Workspace space) {
  const CellGrid grid = replicas[REPLICA].grid;
  const CellRange range = {cells_of_brick(grid.x, room.bricks.x, space.middle.x),
                           cells_of_brick(grid.y, room.bricks.y, space.middle.y),
                           cells_of_brick(grid.z, room.bricks.z, space.middle.z)};
  gather(BUILD_TRIPLES_ARGUMENTS, space, range, 0u, 1u, true);
}

FUNCTION void gather_others(BUILD_TRIPLES_PARAMETERS, Workspace space) {
  const CellGrid grid = replicas[REPLICA].grid, bricks = room.bricks;
  const CellRange range = {
      cells_between(grid.x, space.middle.x, bricks.x.reach, bricks.x.reach),
      cells_between(grid.y, space.middle.y, bricks.y.reach, bricks.y.reach),
      cells_between(grid.z, space.middle.z, space.middle.z - space.floor, bricks.z.reach)};
  gather(BUILD_TRIPLES_ARGUMENTS, space, range, GROUP % room.parts, room.parts, false);
}

FUNCTION void sum_layers(LOCAL u32* counters) {
  for (u32 layer = MEMBER; layer <= 2u * LAYERS; layer += GROUP_SIZE) {
    u32 start = 0u;
#pragma unroll 8
    for (u32 lower = 0u; lower < layer; ++lower) start += counters[COUNT_LAYERS + lower];
    counters[LAYER_STARTS + layer] = start;
  }
}

FUNCTION Point point_of(Workspace space, TripleRoom room, ReferencePosition reference) {
  const Vector place = place_in(space, reference);
  const float reach = fma(reference.displacement_limit, room.limit_factor, room.cutoff);
  const Point point = {place.x, place.y, place.z,
                       norm2(place) - fma(0.5f * reach, reach, room.slack)};
  return point;
}

/* A lead's coarse place is a byte along each axis. The square of a fourth byte is what its share
   lacks of the largest. No atoms of two triples are within reach, unless the square of the distance
   between their coarse places is less than the sum of their shares. */
typedef struct CoarseGrid {
  Vector middle;
  float scale, largest_share; /* steps per length, and in steps squared */
} CoarseGrid;

/* Each of two places is rounded by up to half a step along each axis. */
FUNCTION float coarse_share(float scale, TripleRoom room, float extent) {
  const float reach = fma(1.001f * scale, fma(2.0f, extent, room.cutoff), 1.74f);
  return 0.5f * reach * reach;
}

FUNCTION CoarseGrid coarse_grid(Workspace space, TripleRoom room) {
  const Bounds bounds = bounds_in(space);
  const float extent = float_from_bits(space.counters[COUNT_EXTENT]);
  const float edge =
      fmax(fmax(bounds.half_edges.x, bounds.half_edges.y), fmax(bounds.half_edges.z, 0.0f));
  const float scale = 126.0f * reciprocal(edge + room.cutoff + extent);
  const CoarseGrid grid = {bounds.middle, scale, coarse_share(scale, room, extent)};
  return grid;
}

FUNCTION u32 coarse_place(CoarseGrid grid, TripleRoom room, Point lead, float extent) {
  const Vector place = {lead.x, lead.y, lead.z},
               steps = times(grid.scale, difference(place, grid.middle));
  const float lack =
      square_root(apart(grid.largest_share - coarse_share(grid.scale, room, extent)));
  return (u32)(steps.x + 128.0f) | (u32)(steps.y + 128.0f) << 8 | (u32)(steps.z + 128.0f) << 16 |
         (u32)lack << 24;
}

/* Puts each of the `count` candidates of the queue in its place. */
FUNCTION void sort_candidates(BUILD_TRIPLES_PARAMETERS, Workspace space, u32 count) {
  for (u32 n = MEMBER; n < count; n += GROUP_SIZE) {
    const u32 slot = space.queue[2u * n], rank = space.queue[2u * n + 1u];
    const u32 place = space.counters[LAYER_STARTS + (rank >> 16)] + (rank & 0xffffu);
    const TripleSlots others = members[slot];
    const ReferencePosition second = references[others.second], third = references[others.third];
    const Point lead = point_of(space, room, references[slot]);
    space.leads[place] = lead;
    space.seconds[place] = point_of(space, room, second);
    space.thirds[place] = point_of(space, room, third);
    space.coarse[place] = coarse_place(coarse_grid(space, room), room, lead, others.extent);
    space.keys[place] = others.key;
    space.slots[place] = slot;
  }
  for (u32 n = MEMBER; n < CANDIDATE_PADDING; n += GROUP_SIZE) space.coarse[count + n] = 0u;
}
