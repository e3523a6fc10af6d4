/* The neighbour search for vector units: the lanes are consecutive atoms of a row of cells. */

static void sum_blocks(WorkItem work, SCAN_PARAMETERS) {
  const u32* counts = cell_counts + u64{work.replica} * cells;
  const u32 first = std::min(cells, work.item * block_cells);
  block_sums[work.replica * blocks + work.item] =
      std::accumulate(counts + first, counts + std::min(cells, first + block_cells), 0u);
}

static void scan_cells(WorkItem work, SCAN_PARAMETERS) {
  u32* counts = cell_counts + u64{work.replica} * cells;
  const u32* sums = block_sums + u64{work.replica} * blocks;
  const u32 first = std::min(cells, work.item * block_cells);
  const u32 end = std::min(cells, first + block_cells);
  std::exclusive_scan(counts + first, counts + end, cell_starts + u64{work.replica} * cells + first,
                      std::accumulate(sums, sums + work.item, work.replica * slots));
  std::fill(counts + first, counts + end, 0u);
}

/* Loads and stores are whole vectors. The position arrays are padded for that, and the last vector
   of a row is kept free. It ends up naming the atom itself, so that the force loop may read it. */
template <bool tilted>
HWY_NOINLINE void specialized_build_list(WorkRange range, BUILD_LIST_PARAMETERS) {
  Replica& replica = replicas[range.replica];
  const u32* starts = cell_starts + replica.first_cell;
  const CellGrid grid = replica.grid;
  const Triangle box = replica.box;
  const real radius2 = R(replica.list_radius2);
  const integer order = order_of_loaded();
  const u32 room = part.capacity - lane_count;

  const u32 end = std::min(part.first_atom + range.end, replica.atoms);
  for (u32 atom = part.first_atom + range.begin; atom < end; ++atom) {
    auto* row = reinterpret_cast<i32*>(
        list + scalar::row_offset(part, range.replica, atom - part.first_atom, LIST_SLICE));
    const u32 slot = replica.first_slot + atom;
    if (!scalar::in_brick(replica.region, positions[slot])) {
      lengths[slot] = 0;
      continue;
    }
    const Positions self = every_lane(positions[slot]);
    u32 found = 0;
    const auto scan = [&](u32 begin, u32 past) HWY_ATTR {
      for (u32 first = begin; first < past; first += lane_count) {
        const integer indices = hn::Add(order, every_lane(first));
        const real r2 = norm2(separation(box, tilted, self, load_positions(positions + first)));
        const auto candidate =
            hn::And(hn::Lt(indices, every_lane(past)), hn::Ne(indices, every_lane(slot)));
        const auto near = hn::And(candidate, hn::RebindMask(Integers(), r2 < radius2));
        hn::StoreU(hn::Compress(indices, near), Integers(), row + std::min(found, room));
        found += static_cast<u32>(hn::CountTrue(Integers(), near));
      }
    };

    const scalar::CellSpan x = scalar::cells_within_reach(grid.x, positions[slot].x);
    const scalar::CellSpan y = scalar::cells_within_reach(grid.y, positions[slot].y);
    const scalar::CellSpan z = scalar::cells_within_reach(grid.z, positions[slot].z);
    for (u32 k = 0; k < z.count; ++k) {
      for (u32 j = 0; j < y.count; ++j) {
        const u64 cell_row =
            scalar::nth_cell(grid.z, z, k) * grid.y.cells + scalar::nth_cell(grid.y, y, j);
        const scalar::AtomRun run =
            scalar::atoms_in_span(starts + cell_row * grid.x.cells, grid.x, x);
        scan(run.begin, run.end);
        scan(run.wrapped_begin, run.wrapped_end);
      }
    }
    hn::StoreU(every_lane(slot), Integers(), row + std::min(found, room));
    lengths[slot] = scalar::kept_length(&replica, found, room, elapsed);
  }
}

static void build_list(WorkRange range, BUILD_LIST_PARAMETERS) {
  const Triangle& box = replicas[range.replica].box;
  const bool tilted = box.xy != 0.0f || box.xz != 0.0f || box.yz != 0.0f;
  (tilted ? specialized_build_list<true> : specialized_build_list<false>)(range,
                                                                          BUILD_LIST_ARGUMENTS);
}
