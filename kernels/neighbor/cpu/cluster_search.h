/* Builds the list of cluster pairs. The cells near a cluster give its candidates, and one is kept
   if an atom of it is within the list radius of an atom of the cluster. */

/* The cells along one box vector that are within reach of any of some atoms, in ascending order. */
class NearCells {
 public:
  HWY_INLINE NearCells(CellAxis axis, const Position* atoms, u32 count, u32 Position::*fraction) {
    const u32 origin = atoms[0].*fraction * axis.fold;
    i64 low = 0;
    i64 high = 0;
    for (u32 atom = 1; atom < count; ++atom) {
      const i64 offset = static_cast<i32>(atoms[atom].*fraction * axis.fold - origin);
      low = std::min(low, offset);
      high = std::max(high, offset);
    }
    const i64 half_width = (high - low + 1) / 2;
    const auto reach = static_cast<u32>(std::min(axis.reach + half_width, i64{1} << 31));
    span = scalar::cells_within_reach({axis.cells, 1u, reach},
                                      origin + static_cast<u32>(low + half_width));
    wrapped = std::max(span.first + span.count, axis.cells) - axis.cells;
  }

  HWY_INLINE u32 operator[](u32 n) const { return n < wrapped ? n : span.first + n - wrapped; }

  scalar::CellSpan span;
  u32 wrapped; /* the cells of the span past the end of the axis */
};

/* The least squares of distance from the atoms of `own` to those of `cluster_atoms` candidates. */
template <u32 tilted>
HWY_INLINE void measure_candidates(const BoxMatrix& box, const Records* own, const Position* atoms,
                                   const i32* candidates, float* least2) {
  real least = R(std::numeric_limits<float>::infinity());
  for (u32 slice = 0; slice < slices; ++slice) {
    Records others = interleave_records([&](u32 n) {
      return atoms + static_cast<u32>(candidates[n]) * u64{cluster_atoms} + slice * slice_atoms;
    });
    for (u32 atom = 0; atom < cluster_atoms; ++atom)
      least = hn::Min(least, norm2(separation(box, tilted, own[atom], others)));
  }
  hn::StoreU(combine_blocks(Reals(), least, Least()), ClusterReals(), least2);
}

/* Writes the rows of one part. It goes on counting when there is no more room. */
class PartSearch {
 public:
  HWY_INLINE PartSearch(const Replica& replica, const Position* positions, const u32* duties,
                        const u32* cell_starts, ClusterShape shape, u32* list)
      : replica_(replica),
        atoms_(positions + replica.first_slot),
        duties_(duties),
        starts_(cell_starts + replica.first_cell),
        shape_(shape),
        list_(list),
        cycle_(blocks_of(replica.atoms) * block_clusters),
        clusters_((replica.atoms + cluster_atoms - 1u) / cluster_atoms),
        ragged_cluster_(replica.atoms % cluster_atoms == 0 ? NEVER : clusters_ - 1u),
        tilted_(replica.list_box.xy != 0.0f || replica.list_box.xz != 0.0f ||
                replica.list_box.yz != 0.0f),
        split_(replica.role != ROLE_ALONE) {}

  /* `place` is the cluster's own in the window. */
  HWY_INLINE ClusterRow add_row(u32 cluster, u32 place) {
    const u64 first_entry = entries;
    cluster_ = cluster;
    place_ = place;
    ragged_ = cluster == ragged_cluster_;
    furthest = 0;
    duty_ = cluster >= clusters_ ? 0 : split_ ? duties_[cluster] : all_inner | unbounded_duty;
    meets_mixed_ = false;
    if (duty_ != 0) search();
    ClusterRow row = {0, static_cast<u32>(entries - first_entry) & 0x3fffffffu,
                      (duty_ & all_inner) == 0, ragged_, 0};
    if (shape_.once && ((duty_ & all_inner) != all_inner || meets_mixed_) && !is_idle(row))
      mask_foreign(row);
    return row;
  }

  /* For the row that was added last. */
  HWY_NOINLINE void exclude(ClusterRow& row, EXCLUSION_PARAMETERS) {
    if (is_idle(row)) return;
    const u32 first_slot = replica_.first_slot;
    /* Ids lie anywhere, so what the next cluster needs is asked for now. */
    for (u32 atom = 0; cluster_ + 1 < clusters_ && atom < atoms_in(cluster_ + 1); ++atom) {
      const u32 id = fine_positions[first_slot + (cluster_ + 1) * cluster_atoms + atom].id;
      __builtin_prefetch(exclusions + id);
      __builtin_prefetch(slots_by_id + first_slot + id);
    }
    for (u32 atom = 0; atom < atoms_in(cluster_); ++atom) {
      const u32 id = fine_positions[first_slot + cluster_ * cluster_atoms + atom].id;
      const u32* offsets = scalar::excluded_offsets(exclusions, id);
      for (u32 n = offsets[0]; n > 0; --n) {
        if (!has_room_for_masks(row)) return;
        const u32 slot = slots_by_id[first_slot + id + offsets[n]];
        if (slot == NEVER) continue;
        const u32 other = slot - first_slot;
        const u32 ahead = (other / cluster_atoms + cycle_ - cluster_) % cycle_;
        if (ahead > furthest) continue;
        const u32 bit = 1u << (atom * cluster_atoms + other % cluster_atoms);
        u32* const begin = entries_of(row);
        if (ahead == 0) {
          begin[row.length] |= bit;
          continue;
        }
        const u32 place = (place_ + ahead) % (shape_.window_blocks * block_clusters);
        u32* const found = std::find_if(begin, begin + row.length,
                                        [=](u32 entry) { return entry >> gap_bits == place; });
        if (found != begin + row.length) mask_of(row, static_cast<u32>(found - begin)) |= bit;
      }
    }
  }

  u64 entries = 0;
  u32 furthest = 0; /* of the last row: how many clusters ahead its neighbours lie */

 private:
  static constexpr u32 most_candidates = 512;

  HWY_INLINE u32 atoms_in(u32 cluster) const {
    return std::min(cluster_atoms, replica_.atoms - cluster * cluster_atoms);
  }

  HWY_INLINE static bool is_idle(ClusterRow row) { return row.foreign && row.length == 0; }

  HWY_INLINE u32* entries_of(ClusterRow row) const {
    return list_ + entries - row.masks - row.length;
  }

  HWY_INLINE void add_mask(ClusterRow& row) {
    if (entries < shape_.part_entries) list_[entries] = 0;
    ++entries;
    ++row.masks;
  }

  /* Gives the row its own cluster's mask. A list that has no room will be built again. */
  HWY_INLINE bool has_room_for_masks(ClusterRow& row) {
    if (row.masks == 0) add_mask(row);
    return entries + block_atoms <= shape_.part_entries;
  }

  /* An entry that has no mask yet changes places with the first such entry. */
  HWY_INLINE u32& mask_of(ClusterRow& row, u32 entry) {
    u32* const begin = entries_of(row);
    if (entry >= row.awake) {
      std::swap(begin[entry], begin[row.awake]);
      entry = row.awake++;
      add_mask(row);
    }
    return begin[row.length + 1u + entry];
  }

  HWY_NOINLINE void mask_foreign(ClusterRow& row) {
    if (!has_room_for_masks(row)) return;
    u32* const begin = entries_of(row);
    begin[row.length] = foreign_pairs(duty_, duty_);
    if (!meets_mixed_ && !(duty_ & mixed_duty)) return;
    const u32 places = shape_.window_blocks * block_clusters;
    /* Places mean nothing if the window is too small. Then the list will be built again. */
    for (u32 entry = 0; furthest < places && entry < row.length && has_room_for_masks(row);
         ++entry) {
      const u32 place = begin[entry] >> gap_bits;
      const u32 other = cluster_ + (place < place_ ? place + places : place) - place_;
      const u32 duty = duties_[other < cycle_ ? other : other - cycle_];
      if (!((duty | duty_) & mixed_duty)) continue;
      if (const u32 mask = foreign_pairs(duty_, duty)) mask_of(row, entry) |= mask;
    }
  }

  /* Leaves the candidates that have a pair for this rank, with no branch. */
  HWY_INLINE u32 without_foreign(u32 count) {
    const integer partners = every_lane(partners_of(duty_));
    u32 kept = 0;
    for (u32 k = 0; k < count; k += lane_count) {
      const Mask listed = less(lane_numbers(), every_lane(count - k));
      const integer others = hn::IfThenElseZero(hn::RebindMask(Integers(), listed),
                                                hn::Load(Integers(), candidates_ + k));
      const integer duties =
          hn::GatherIndex(Integers(), reinterpret_cast<const i32*>(duties_), others);
      const Mask wanted = hn::And(listed, less(every_lane(0u), hn::And(duties, partners)));
      meets_mixed_ |=
          any_of(hn::And(wanted, less(every_lane(0u), hn::And(duties, every_lane(mixed_duty)))));
      hn::StoreU(packed(others, wanted), Integers(), candidates_ + kept);
      kept += count_of(wanted);
    }
    return kept;
  }

  HWY_INLINE void search() {
    const CellGrid grid = replica_.grid;
    const Position* own = atoms_ + cluster_ * cluster_atoms;
    const NearCells x(grid.x, own, atoms_in(cluster_), &Position::x);
    const NearCells y(grid.y, own, atoms_in(cluster_), &Position::y);
    const NearCells z(grid.z, own, atoms_in(cluster_), &Position::z);
    /* Of two clusters that are just half the cycle apart, the lower lists the higher. */
    const u32 end = cluster_ + cycle_ / 2u + (cluster_ < cycle_ / 2u ? 1u : 0u);
    u32 count = collect(x, y, z, cluster_ + 1u, std::min(end, clusters_), 0);
    if (end > cycle_) count = collect(x, y, z, 0, end - cycle_, count);
    keep_near(count);
  }

  /* Adds to `count` candidates those from `next` to `end` that have an atom in the cells. Slots
     ascend, so a cluster that lies across two runs is taken once. */
  HWY_INLINE u32 collect(const NearCells& x, const NearCells& y, const NearCells& z, u32 next,
                         u32 end, u32 count) {
    const u32 first_slot = replica_.first_slot;
    const u64 row_cells = replica_.grid.x.cells;
    const u64 plane_cells = row_cells * replica_.grid.y.cells;
    const auto add_run = [&](u32 begin_slot, u32 end_slot) HWY_ATTR {
      u32 first = std::max(next, (begin_slot - first_slot) / cluster_atoms);
      const u32 past = std::min(end, (end_slot - first_slot + cluster_atoms - 1u) / cluster_atoms);
      if (begin_slot == end_slot || first >= past) return;
      next = past;
      for (; first < past; first += lane_count) {
        hn::StoreU(hn::Add(lane_numbers(), every_lane(first)), Integers(), candidates_ + count);
        count += std::min(lane_count, past - first);
        if (count > most_candidates) keep_near(std::exchange(count, 0u));
      }
    };
    for (u32 k = 0; k < z.span.count; ++k) {
      const u32* plane = starts_ + z[k] * plane_cells;
      if (plane[plane_cells] - first_slot <= next * cluster_atoms) continue;
      if (plane[0] - first_slot >= end * cluster_atoms) break;
      for (u32 j = 0; j < y.span.count; ++j) {
        const u32* row = plane + y[j] * row_cells;
        if (x.wrapped > 0) add_run(row[0], row[x.wrapped]);
        add_run(row[x.span.first], row[x.span.first + x.span.count - x.wrapped]);
      }
    }
    return count;
  }

  template <u32 tilted>
  HWY_INLINE void measure(u32 count) {
    const BoxMatrix box = replica_.list_box;
    const Position* atoms = atoms_;
    Records own[cluster_atoms];
    for (u32 atom = 0; atom < cluster_atoms; ++atom)
      own[atom] = every_lane(atoms[cluster_ * cluster_atoms + atom]);
    for (u32 k = 0; k < count; k += cluster_atoms)
      measure_candidates<tilted>(box, own, atoms, candidates_ + k, least2_ + k);
  }

  /* What lies in the empty slots of a cluster can only make it seem nearer. */
  HWY_NOINLINE void keep_near(u32 count) {
    if (!(duty_ & unbounded_duty)) count = without_foreign(count);
    hn::StoreU(every_lane(0u), Integers(), candidates_ + count);
    /* A radius that reaches half across the box may need another image than rounding gives. */
    const CellGrid grid = replica_.grid;
    const bool skewed = std::max({grid.x.reach, grid.y.reach, grid.z.reach}) >= 1u << 31;
    !tilted_ ? measure<0>(count) : skewed ? measure<SKEWED>(count) : measure<1>(count);

    const auto wrapped = [](integer value, u32 period) HWY_ATTR {
      return hn::Add(value, hn::And(hn::ShiftRight<31>(value), every_lane(period)));
    };
    const u32 places = shape_.window_blocks * block_clusters;
    integer most_ahead = every_lane(furthest);
    for (u32 k = 0; k < count; k += lane_count) {
      const integer others = hn::Load(Integers(), candidates_ + k);
      const real r2 = hn::Load(Reals(), least2_ + k);
      const Mask near =
          hn::And(less(lane_numbers(), every_lane(count - k)), r2 < R(replica_.list_radius2));
      const integer ahead = wrapped(hn::Sub(others, every_lane(cluster_)), cycle_);
      const integer place = wrapped(hn::Add(ahead, every_lane(place_ - places)), places);
      const real gap = (square_root(r2) - R(shape_.gap_origin)) * R(shape_.gaps_per_length);
      const integer entry =
          hn::Or(hn::ShiftLeft<gap_bits>(place),
                 hn::ConvertTo(Integers(), hn::Min(hn::Max(gap, R(0.0f)), R(widest_gap))));
      /* The last vector of a part's room is kept free. */
      hn::StoreU(
          packed(entry, near), Integers(),
          reinterpret_cast<i32*>(list_) + std::min(entries, shape_.part_entries - block_atoms));
      entries += count_of(near);
      most_ahead = hn::Max(most_ahead, hn::And(ahead, bits_of(hn::VecFromMask(Reals(), near))));
      ragged_ |= any_of(hn::And(near, equal(others, every_lane(ragged_cluster_))));
    }
    furthest = static_cast<u32>(hn::GetLane(hn::MaxOfLanes(Integers(), most_ahead)));
  }

  const Replica& replica_;
  const Position* atoms_;
  const u32* duties_;
  const u32* starts_;
  ClusterShape shape_;
  u32* list_;
  u32 cycle_; /* in clusters, with the empty ones of the last block */
  u32 clusters_;
  u32 ragged_cluster_;
  bool tilted_;
  bool split_;

  u32 cluster_ = 0;
  u32 place_ = 0;
  u32 duty_ = 0;
  bool ragged_ = false;
  bool meets_mixed_ = false;
  /* Stores are whole vectors, hence the spare ones. */
  alignas(64) i32 candidates_[most_candidates + 2 * block_atoms] = {};
  alignas(64) float least2_[most_candidates + 2 * block_atoms] = {};
};

static void build_clusters(WorkItem work, BUILD_CLUSTERS_PARAMETERS) {
  Replica& replica = replicas[work.replica];
  const u64 part = u64{work.replica} * shape.parts + work.item;
  const BlockRange range = part_range(replica.atoms, shape.parts, work.item);
  ClusterRow* own_rows = rows + (u64{work.replica} * shape.blocks + range.begin) * block_clusters;
  const u32 row_count = (range.end - range.begin) * block_clusters;

  PartSearch search(replica, positions, duties, cell_starts, shape,
                    list + part * shape.part_entries);
  u32 reach = 0;
  u32 blocks = range.end - range.begin;
  for (u32 row = 0; row < row_count; ++row) {
    own_rows[row] = search.add_row(range.begin * block_clusters + row,
                                   row % (shape.window_blocks * block_clusters));
    if (excluding) search.exclude(own_rows[row], EXCLUSION_ARGUMENTS);
    const u32 last_block = (row + search.furthest) / block_clusters;
    reach = std::max(reach, last_block - row / block_clusters);
    blocks = std::max(blocks, last_block + 1u);
  }
  parts[part] = {reach, blocks - (range.end - range.begin)};
  if (search.entries + block_atoms <= shape.part_entries && reach < shape.window_blocks) return;

  parts[part] = {};
  std::fill_n(own_rows, row_count, ClusterRow{});
  if (const u32 last = replica.atoms / cluster_atoms - range.begin * block_clusters;
      last < row_count)
    own_rows[last].ragged = 1;
  scalar::ask_for_room(&replica, &replica.flags.longest_list,
                       static_cast<u32>(search.entries / std::max(row_count, 1u) + 1u), elapsed);
  scalar::ask_for_room(&replica, &replica.flags.largest_halo, reach + 1u, elapsed);
}
