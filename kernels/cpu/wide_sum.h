/* The fallback for an atom whose narrow sums may have overflowed. A half list does not say in which
   rows an atom is, so this goes over the cells that were within reach of it at the build. */

template <bool tally>
HWY_NOINLINE scalar::WideSum wide_sum_over_cells(CLUSTER_PAIRS_PARAMETERS, u32 replica_number,
                                                 u32 slot) {
  Replica* replica = replicas + replica_number;
  const CellGrid grid = replica->grid;
  const scalar::CellSpan x = scalar::cells_within_reach(grid.x, anchors[slot].x);
  const scalar::CellSpan y = scalar::cells_within_reach(grid.y, anchors[slot].y);
  const scalar::CellSpan z = scalar::cells_within_reach(grid.z, anchors[slot].z);

  const Triangle box = replica->box;
  const Position own = positions[slot];
  Records self = every_lane(own);
  const real beyond_cutoff2 = R(shape.gap_origin * shape.gap_origin);

  scalar::WideSum sum = scalar::empty_wide_sum();
  constexpr u32 most_near = 256;
  i32 near[most_near + lane_count];
  u32 count = 0;
  const auto add_near = [&]() HWY_ATTR {
    for (u32 n = 0; n < count; ++n) {
      sum = scalar::plus_wide_pair(sum, replica, pass.form, table, own,
                                   positions[static_cast<u32>(near[n])], tally);
    }
    count = 0;
  };
  const auto add_run = [&](u32 begin, u32 end) HWY_ATTR {
    for (u32 first = begin; first < end; first += lane_count) {
      const integer slots = hn::Add(lane_numbers(), every_lane(first));
      const Mask others =
          hn::AndNot(equal(slots, every_lane(slot)), less(lane_numbers(), every_lane(end - first)));
      const Mask inside =
          hn::And(others, norm2(separation(box, 1u, self, load_records(positions + first))) <
                              beyond_cutoff2);
      hn::StoreU(packed(slots, inside), Integers(), near + count);
      count += count_of(inside);
      if (count > most_near) add_near();
    }
  };
  for (u32 k = 0; k < z.count; ++k) {
    for (u32 j = 0; j < y.count; ++j) {
      const u64 row =
          scalar::nth_cell(grid.z, z, k) * grid.y.cells + scalar::nth_cell(grid.y, y, j);
      const scalar::AtomRun run =
          scalar::atoms_in_span(cell_starts + replica->first_cell + row * grid.x.cells, grid.x, x);
      add_run(run.begin, run.end);
      add_run(run.wrapped_begin, run.wrapped_end);
    }
  }
  add_near();
  scalar::check_range(replica, sum, fine_positions + slot, pass.elapsed);
  return sum;
}
