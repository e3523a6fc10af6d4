/* The fallback for an atom whose narrow sums may have overflowed. A half list does not say in which
   rows an atom is, so this goes over the cells that were within reach of it at the build. */

HWY_NOINLINE static scalar::WideSum wide_sum_over_cells(CLUSTER_PAIRS_PARAMETERS,
                                                        u32 replica_number, u32 slot, bool tally) {
  Replica* replica = replicas + replica_number;
  const CellGrid grid = replica->grid;
  const scalar::CellSpan x = scalar::cells_within_reach(grid.x, anchors[slot].x);
  const scalar::CellSpan y = scalar::cells_within_reach(grid.y, anchors[slot].y);
  const scalar::CellSpan z = scalar::cells_within_reach(grid.z, anchors[slot].z);

  scalar::WideSum sum = scalar::empty_wide_sum();
  const auto add_run = [&](u32 begin, u32 end) HWY_ATTR {
    for (u32 other = begin; other < end; ++other) {
      if (other == slot) continue;
      sum = scalar::plus_wide_pair(sum, replica, pass.form, table, positions[slot],
                                   positions[other], tally);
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
  scalar::check_range(replica, sum, fine_positions + slot, pass.elapsed);
  return sum;
}
