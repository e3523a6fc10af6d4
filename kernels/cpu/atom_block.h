/* Consecutive atoms, one in each lane, and the walk along their rows of the list.

   From a list entry to a force is a chain of some eighty cycles, more than a processor can overlap
   with the next. So the walk takes a chunk of entries at a time through several short loops, which
   hand their results on through the first-level cache. */

constexpr u32 chunk_entries = 32;

/* The pairs that one entry of each row names. */
struct Pairs {
  VectorArray d;
  LaneArray<float> r2;      /* infinite in a lane that has no pair */
  LaneArray<i32> table_row; /* set only if there are several species */
};

/* Into the second-level cache. */
FUNCTION void prefetch(const void* address) { __builtin_prefetch(address, 0, 2); }

FUNCTION Mask half_a_box_apart(const Records& a, const Records& b) {
  const auto apart = [](integer p, integer q) HWY_ATTR {
    return hn::RebindMask(Reals(), hn::Eq(hn::Sub(p, q), every_lane(0x80000000u)));
  };
  return hn::Or(apart(a.x, b.x), hn::Or(apart(a.y, b.y), apart(a.z, b.z)));
}

class AtomBlock {
 public:
  /* `row` counts within the list's part, and is a multiple of the lanes. */
  HWY_INLINE AtomBlock(PAIR_FORCES_PARAMETERS, u32 replica, u32 row)
      : first_atom(pass.part.first_atom + row),
        first_slot(replicas[replica].first_slot + first_atom),
        atoms(std::min(lane_count, replicas[replica].atoms - first_atom)),
        positions_(positions),
        rows_(list + scalar::row_offset(pass.part, replica, row, LIST_SLICE)),
        next_rows_(row + lane_count < pass.part.rows ? rows_ + u64{lane_count} * pass.part.capacity
                                                     : rows_),
        capacity_(pass.part.capacity),
        box_(replicas[replica].box),
        form_(pass.form),
        self_(load_records(positions + first_slot)),
        lengths_(hn::IfThenElseZero(
            hn::FirstN(Integers(), atoms),
            hn::LoadU(Integers(), reinterpret_cast<const i32*>(lengths + first_slot)))),
        longest_(static_cast<u32>(hn::GetLane(hn::MaxOfLanes(Integers(), lengths_)))),
        prefetch_stride_(u64{lane_count} * capacity_ / std::max(longest_, 1u)) {}

  HWY_INLINE const Records& positions() const { return self_; }
  HWY_INLINE u32 longest_row() const { return longest_; }

  /* Calls `consume` with each chunk of Pairs. */
  template <class Consumer>
  HWY_INLINE void for_each_chunk(Consumer consume) const {
    LaneArray<i32> neighbors[chunk_entries];
    Pairs pairs[chunk_entries];
    const Separate variant = separate_variant();
    for (u32 first = 0; first < longest_; first += chunk_entries) {
      const u32 count = std::min(chunk_entries, longest_ - first);
      read_rows(first, count, neighbors);
      (this->*variant)(first, count, neighbors, pairs);
      consume(std::span<const Pairs>(pairs, count));
    }
  }

  const u32 first_atom;
  const u32 first_slot;
  const u32 atoms; /* the lanes in use */

 private:
  using Separate = void (AtomBlock::*)(u32, u32, const LaneArray<i32>*, Pairs*) const;

  /* Turns rows into columns, with slot 0 past the end of a row. The slots are doubled, since an
     address can scale an index by 8 but not by 16. */
  HWY_INLINE void read_rows(u32 first, u32 count, LaneArray<i32>* neighbors) const {
    for (u32 k = 0; k < count; k += 4) {
      const u32* entries = rows_ + first + k;
      const u64 stride = capacity_;
      Records slots = gather_records([=](u32 lane) { return entries + lane * stride; });
      const integer left = hn::Sub(lengths_, every_lane(first + k));
      const auto keep = [&](u32 n, integer slot) HWY_ATTR {
        neighbors[k + n].store(
            hn::IfThenElseZero(hn::Lt(every_lane(n), left), hn::ShiftLeft<1>(slot)));
      };
      keep(0, slots.x);
      keep(1, slots.y);
      keep(2, slots.z);
      keep(3, slots.w);
    }
  }

  template <bool tilted, bool mixed, bool tight>
  HWY_NOINLINE void separate(u32 first, u32 count, const LaneArray<i32>* neighbors,
                             Pairs* pairs) const {
    Records self = self_;
    const Triangle box = box_;
    const auto* halves = reinterpret_cast<const u64*>(positions_);
    const u64 stride = prefetch_stride_;
    const u32* upcoming = next_rows_ + first * stride;
    const integer own_rows = hn::Mul(self.w, every_lane(form_.species));
    integer left = hn::Sub(lengths_, every_lane(first));
    for (u32 k = 0; k < count; ++k) {
      /* The hardware does not foresee reads that go across the rows. */
      prefetch(upcoming);
      if (lane_count > 8) prefetch(upcoming + stride / 2);
      upcoming += stride;

      const i32* slots = neighbors[k].lanes;
      Records other =
          gather_records([=](u32 lane) { return halves + static_cast<u32>(slots[lane]); });
      Vector d = separation(box, tilted, self, other);
      Mask listed = less(every_lane(0u), left);
      if (tight) listed = hn::AndNot(half_a_box_apart(self, other), listed);
      pairs[k].d.store(d);
      pairs[k].r2.store(choose(listed, norm2(d), R(std::numeric_limits<float>::infinity())));
      if (mixed) pairs[k].table_row.store(hn::Add(own_rows, other.w));
      left = hn::Sub(left, every_lane(1u));
    }
  }

  HWY_INLINE Separate separate_variant() const {
    if (form_.tight) return &AtomBlock::separate<true, true, true>;
    if (form_.species > 1u) {
      return form_.tilted ? &AtomBlock::separate<true, true, false>
                          : &AtomBlock::separate<false, true, false>;
    }
    return form_.tilted ? &AtomBlock::separate<true, false, false>
                        : &AtomBlock::separate<false, false, false>;
  }

  const Position* positions_;
  const u32* rows_;
  const u32* next_rows_;
  u32 capacity_;
  Triangle box_;
  PairForm form_;
  Records self_;
  integer lengths_;
  u32 longest_;
  u64 prefetch_stride_; /* spreads the next block's rows over this one's entries */
};

struct RowRange {
  u32 begin, end;
};

/* A block belongs to the thread whose range has its first row. */
FUNCTION RowRange rows_of(WorkRange range, ListPart part, const Replica& replica) {
  return {(range.begin + lane_count - 1u) / lane_count * lane_count,
          std::min({range.end, part.rows, replica.atoms - part.first_atom})};
}
