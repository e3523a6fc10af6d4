/* The fallback for an atom whose narrow sums may have overflowed. A half list does not say in which
   rows an atom is, so this goes over the cells that were within reach of it at the build. A rank
   that has only half of its halo lacks some of those atoms. */

template <bool tally>
HWY_NOINLINE scalar::WideSum wide_sum_over_cells(CLUSTER_PAIRS_PARAMETERS, u32 replica_number,
                                                 u32 slot) {
  Replica* replica = replicas + replica_number;
  if (shape.halved) {
    scalar::ask_for_wider_halo(replica, pass.elapsed);
    return scalar::empty_wide_sum();
  }
  const BoxMatrix box = replica->box;
  const Position* atoms = scalar::atoms_for(pass.form, positions, sites);
  const Position own = atoms[slot];
  Records self = every_lane(own);
  const real beyond_cutoff2 = R(shape.gap_origin * shape.gap_origin);

  scalar::WideSum sum = scalar::empty_wide_sum();
  constexpr u32 most_near = 256;
  i32 near[most_near + lane_count];
  u32 count = 0;
  const auto add_near = [&]() HWY_ATTR {
    for (u32 n = 0; n < count; ++n) {
      const auto other = static_cast<u32>(near[n]);
      if (!scalar::is_excluded_pair(fine_positions, ENTRY_ARGUMENTS, slot, other))
        sum = scalar::plus_wide_pair(sum, replica, pass, table, own, atoms[other], tally);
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
  for_runs_near(*replica, cell_starts, references[slot], add_run);
  add_near();
  scalar::check_range(replica, sum, fine_positions + slot, pass.elapsed);
  return sum;
}
