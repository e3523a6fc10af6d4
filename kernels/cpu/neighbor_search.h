/* The neighbour search for vector units. A few atoms that lie together form a cluster. One pass
   over the cells collects the candidates near the cluster's bounding box, and then each atom picks
   its row from those. The lanes are candidates. */

constexpr u32 most_cluster_atoms = 16;

/* The offsets of a cluster's atoms from its first, along one box vector. */
class Extent {
 public:
  /* An offset plus the reach stays under half the box, so that a neighbour's nearest image is the
     same for the first atom as for its own. A reach of 2^31 may stand for a longer one. */
  HWY_INLINE Extent(CellAxis axis, u32 origin) : axis_(axis), origin_(origin) {
    constexpr i64 half = i64{1} << 31;
    const i64 reach = axis.reach / axis.fold + 1;
    limit_ = axis.reach < half ? std::max<i64>(0, std::min(reach * 3 / 2, half - 1 - reach)) : 0;
  }

  HWY_INLINE bool admits(u32 fraction) const { return std::abs(offset(fraction)) <= limit_; }
  HWY_INLINE void include(u32 fraction) {
    low_ = std::min(low_, offset(fraction));
    high_ = std::max(high_, offset(fraction));
  }

  /* The cells within reach of any of the atoms. */
  HWY_INLINE scalar::CellSpan cells() const {
    const i64 half_width = (high_ - low_ + 1) / 2;
    const auto reach = std::min(axis_.reach + half_width * axis_.fold, i64{1} << 31);
    return scalar::cells_within_reach({axis_.cells, axis_.fold, static_cast<u32>(reach)},
                                      origin_ + static_cast<u32>(low_ + half_width));
  }

 private:
  HWY_INLINE i64 offset(u32 fraction) const { return static_cast<i32>(fraction - origin_); }

  CellAxis axis_;
  u32 origin_;
  i64 limit_;
  i64 low_ = 0;
  i64 high_ = 0;
};

struct Cluster {
  u32 first_slot;
  u32 atoms;
  scalar::Vector offsets[most_cluster_atoms]; /* from the first atom */
  scalar::Vector low, high;                   /* the offsets' bounding box */
  scalar::CellSpan x, y, z;
};

/* As many atoms from `first_slot` on as lie together. */
FUNCTION void form_cluster(Cluster& cluster, const Replica& replica, const Position* positions,
                           u32 first_slot, u32 most_atoms) {
  const Position origin = positions[first_slot];
  Extent x(replica.grid.x, origin.x);
  Extent y(replica.grid.y, origin.y);
  Extent z(replica.grid.z, origin.z);
  scalar::Vector low = {};
  scalar::Vector high = {};
  u32 atoms = 0;
  for (; atoms < most_atoms; ++atoms) {
    const Position& p = positions[first_slot + atoms];
    if (!(x.admits(p.x) && y.admits(p.y) && z.admits(p.z))) break;
    x.include(p.x);
    y.include(p.y);
    z.include(p.z);
    const scalar::Vector d = scalar::separation(replica.box, 1u, p, origin);
    cluster.offsets[atoms] = d;
    low = {std::min(low.x, d.x), std::min(low.y, d.y), std::min(low.z, d.z)};
    high = {std::max(high.x, d.x), std::max(high.y, d.y), std::max(high.z, d.z)};
  }
  cluster.first_slot = first_slot;
  cluster.atoms = atoms;
  cluster.low = low;
  cluster.high = high;
  cluster.x = x.cells();
  cluster.y = y.cells();
  cluster.z = z.cells();
}

/* Atoms near a cluster, as offsets from its first atom. Stores are whole vectors, hence the spare
   one. */
struct Candidates {
  static constexpr u32 capacity = 1024;

  alignas(64) float x[capacity + lane_count];
  alignas(64) float y[capacity + lane_count];
  alignas(64) float z[capacity + lane_count];
  alignas(64) i32 slots[capacity + lane_count];
};

/* A cluster's rows of the list, as they fill. The last vector of a row is kept free. */
struct ClusterRows {
  u32* first;
  u32 capacity;
  u32 found[most_cluster_atoms];
};

HWY_NOINLINE static void pick_neighbors(const Cluster& cluster, Candidates& candidates, u32 count,
                                        float radius2, ClusterRows& rows) {
  hn::StoreU(R(std::numeric_limits<float>::infinity()), Reals(), candidates.x + count);
  hn::StoreU(R(0.0f), Reals(), candidates.y + count);
  hn::StoreU(R(0.0f), Reals(), candidates.z + count);
  hn::StoreU(every_lane(0u), Integers(), candidates.slots + count);
  const u32 room = rows.capacity - lane_count;
  for (u32 atom = 0; atom < cluster.atoms; ++atom) {
    auto* row = reinterpret_cast<i32*>(rows.first + u64{atom} * rows.capacity);
    const real x = R(cluster.offsets[atom].x);
    const real y = R(cluster.offsets[atom].y);
    const real z = R(cluster.offsets[atom].z);
    const integer self = every_lane(cluster.first_slot + atom);
    u32 found = rows.found[atom];
    for (u64 k = 0; k < count; k += lane_count) {
      const integer slots = hn::Load(Integers(), candidates.slots + k);
      const real r2 =
          norm2({x - hn::Load(Reals(), candidates.x + k), y - hn::Load(Reals(), candidates.y + k),
                 z - hn::Load(Reals(), candidates.z + k)});
      const Mask near = hn::And(hn::RebindMask(Reals(), hn::Ne(slots, self)), r2 < R(radius2));
      hn::StoreU(packed(slots, near), Integers(), row + std::min(found, room));
      found += count_of(near);
    }
    rows.found[atom] = found;
  }
}

template <bool tilted>
HWY_NOINLINE void search_cells(const Cluster& cluster, const Replica& replica,
                               const Position* positions, const u32* starts, ClusterRows& rows) {
  const CellGrid grid = replica.grid;
  const Triangle box = replica.box;
  const float radius2 = replica.list_radius2;
  Records origin = every_lane(positions[cluster.first_slot]);
  const scalar::Vector low = cluster.low;
  const scalar::Vector high = cluster.high;
  /* Rounding is monotonic, so no atom's difference comes out smaller than the box's. */
  const auto gap = [](real offset, float least, float most)
                       HWY_ATTR { return offset - hn::Min(hn::Max(offset, R(least)), R(most)); };

  Candidates candidates;
  u32 count = 0;
  for (u32 k = 0; k < cluster.z.count; ++k) {
    for (u32 j = 0; j < cluster.y.count; ++j) {
      const u64 cell_row = scalar::nth_cell(grid.z, cluster.z, k) * grid.y.cells +
                           scalar::nth_cell(grid.y, cluster.y, j);
      const scalar::AtomRun run =
          scalar::atoms_in_span(starts + cell_row * grid.x.cells, grid.x, cluster.x);
      for (const auto& [begin, end] :
           {std::pair(run.begin, run.end), std::pair(run.wrapped_begin, run.wrapped_end)}) {
        for (u32 first = begin; first < end; first += lane_count) {
          Vector d = separation(box, tilted, load_records(positions + first), origin);
          const real gap2 =
              norm2({gap(d.x, low.x, high.x), gap(d.y, low.y, high.y), gap(d.z, low.z, high.z)});
          const Mask near =
              hn::And(less(lane_numbers(), every_lane(end - first)), gap2 < R(radius2));
          hn::StoreU(packed(d.x, near), Reals(), candidates.x + count);
          hn::StoreU(packed(d.y, near), Reals(), candidates.y + count);
          hn::StoreU(packed(d.z, near), Reals(), candidates.z + count);
          hn::StoreU(packed(hn::Add(lane_numbers(), every_lane(first)), near), Integers(),
                     candidates.slots + count);
          count += count_of(near);
          if (count + lane_count > Candidates::capacity)
            pick_neighbors(cluster, candidates, std::exchange(count, 0u), radius2, rows);
        }
      }
    }
  }
  pick_neighbors(cluster, candidates, count, radius2, rows);
}

static void build_list(WorkRange range, BUILD_LIST_PARAMETERS) {
  Replica& replica = replicas[range.replica];
  const bool tilted = replica.box.xy != 0.0f || replica.box.xz != 0.0f || replica.box.yz != 0.0f;
  const auto search = tilted ? search_cells<true> : search_cells<false>;
  const u32 end = std::min({range.end, part.rows, replica.atoms - part.first_atom});
  Cluster cluster;
  for (u32 row = range.begin; row < end; row += cluster.atoms) {
    form_cluster(cluster, replica, positions, replica.first_slot + part.first_atom + row,
                 std::min(most_cluster_atoms, end - row));
    ClusterRows rows = {
        list + scalar::row_offset(part, range.replica, row, LIST_SLICE), part.capacity, {}};
    search(cluster, replica, positions, cell_starts + replica.first_cell, rows);
    for (u32 atom = 0; atom < cluster.atoms; ++atom) {
      const u32 slot = cluster.first_slot + atom;
      const u32 found = scalar::in_brick(replica.region, positions[slot]) ? rows.found[atom] : 0;
      lengths[slot] = scalar::kept_length(&replica, found, part.capacity - lane_count, elapsed);
    }
  }
}
