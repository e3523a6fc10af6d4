/* The walk over the pairs of a part, which knows no formula. What it sums is a class of terms:

     evaluate(pairs)      a value from the distances, zero beyond the cutoff
     round(value, pairs)  the LaneSums that each lane adds to its own atom
     share                what the other atom gets of the three words
     with_sites           whether the atoms' fourth words may have more than the species */

enum class Share { same, opposite, first_two_swapped };

/* The lanes' pairs with one cluster. */
struct Pairs {
  Vector d;
  real r2; /* infinite in a lane that has no pair */
  real inv_r2;
  integer table_row;
  integer own_word, other_word;
  integer owners; /* how many of the two atoms this rank owns */
  u64 place;
};

FUNCTION Pairs inverted(Pairs pairs) {
  pairs.inv_r2 = reciprocal(pairs.r2);
  return pairs;
}

/* The places that the awake entries of a row name. */
struct RowView {
  HWY_INLINE u32 operator[](u32 k) const { return entries[k] >> gap_bits; }

  u32 place;
  u32 count;
  const u32* entries;
  u32 own_mask = 0;           /* of the pairs within the cluster that are left out */
  const u32* masks = nullptr; /* one for each of the first `masked` entries */
  u32 masked = 0;
};

/* A pair's distance has shrunk by no more than its two atoms have moved. So an entry can sleep
   while its gap is wider than the travel of its two clusters. Once awake, it stays so. No branch
   depends on an entry, since none could be predicted. */
FUNCTION RowView wake(const Window& window, u32 place, ClusterRow& row, u32* entries) {
  constexpr u32 most_at_once = 256;
  const integer own_travel = every_lane(*window.travel(place));
  const auto words = [](u32* address) { return reinterpret_cast<i32*>(address); };
  for (u32 begin = row.awake; begin < row.length; begin += most_at_once) {
    const u32 end = std::min<u32>(begin + most_at_once, row.length);
    u32 woken[most_at_once + lane_count], sleepers[most_at_once + lane_count];
    u32 waking = 0, sleeping = 0;
    for (u32 first = begin; first < end; first += lane_count) {
      const Mask listed = less(lane_numbers(), every_lane(end - first));
      const integer some = hn::IfThenElseZero(hn::RebindMask(Integers(), listed),
                                              hn::LoadU(Integers(), words(entries + first)));
      const integer travel = hn::GatherIndex(
          Integers(), window.travel(0),
          hn::ShiftLeft<std::countr_zero(cluster_atoms)>(hn::ShiftRight<gap_bits>(some)));
      const Mask asleep = less(hn::Add(own_travel, travel), hn::And(some, every_lane(widest_gap)));
      const Mask awake = hn::AndNot(asleep, listed);
      hn::StoreU(packed(some, awake), Integers(), words(woken + waking));
      hn::StoreU(packed(some, asleep), Integers(), words(sleepers + sleeping));
      waking += count_of(awake);
      sleeping += count_of(asleep);
    }
    std::memmove(entries + row.awake + waking, entries + row.awake, 4 * u64{begin - row.awake});
    std::memcpy(entries + row.awake, woken, 4 * u64{waking});
    std::memcpy(entries + begin + waking, sleepers, 4 * u64{sleeping});
    row.awake += waking;
  }
  return {place, row.awake, entries};
}

FUNCTION Mask half_a_box_apart(const Records& a, const Records& b) {
  const auto apart = [](integer p, integer q)
                         HWY_ATTR { return equal(hn::Sub(p, q), every_lane(0x80000000u)); };
  return hn::Or(apart(a.x, b.x), hn::Or(apart(a.y, b.y), apart(a.z, b.z)));
}

enum class Geometry {
  orthogonal,
  tilted,
  any /* also vacant slots, a SKEWED box, and pairs that are half a box apart */
};

/* Each block of `sums` is for one own atom. They join those of the lane where it is the other atom
   too. */
FUNCTION void add_own_sums(const Window& window, u32 place, Mask lanes, const LaneSums& sums) {
  LaneSums all = window.sums(place);
  for (u32 n = 0; n < 3; ++n) {
    all.words[n] =
        hn::Add(all.words[n], hn::IfThenElseZero(hn::RebindMask(Integers(), lanes),
                                                 combine_within_blocks(sums.words[n], Plus())));
  }
  all.magnitudes =
      all.magnitudes + hn::IfThenElseZero(lanes, combine_within_blocks(sums.magnitudes, Plus()));
  window.set_sums(place, all);
}

/* A slice of a row's own cluster, and the sums for its atoms. */
template <Geometry geometry, class Terms>
class Slice {
 public:
  HWY_INLINE Slice(const Window& window, const BoxMatrix& box, const PairForm& form, u32 place,
                   u32 slice)
      : window_(window),
        box_(box),
        place_(place),
        slice_(slice),
        skewed_(geometry == Geometry::any && form.tilted == SKEWED),
        kind_mask_(every_lane(Terms::with_sites ? scalar::kind_mask(form) : ~0u)),
        own_word_(as_own(window.species(place), slice)),
        own_{as_own(window.x(place), slice), as_own(window.y(place), slice),
             as_own(window.z(place), slice),
             hn::Mul(kind_of(as_own(window.species(place), slice)), every_lane(form.species))},
        tenures_(as_own(window.tenures(place), slice)),
        sums_(no_sums()) {}

  HWY_INLINE Pairs pairs_with(u64 place) const {
    Records other = {as_other(window_.x(place)), as_other(window_.y(place)),
                     as_other(window_.z(place)), as_other(window_.species(place))};
    Vector d =
        separation(box_, skewed_ ? SKEWED : u32{geometry != Geometry::orthogonal}, own_, other);
    const integer tenures = as_other(window_.tenures(place));
    Pairs pairs = {d,
                   norm2(d),
                   R(0.0f),
                   hn::Add(own_.w, kind_of(other.w)),
                   own_word_,
                   other.w,
                   hn::Sub(hn::Add(tenures_, tenures), every_lane(2 * COPIED)),
                   place};
    if (geometry == Geometry::any) leave_out(pairs, less(pairs.owners, every_lane(0u)));
    if (geometry == Geometry::any && !skewed_) leave_out(pairs, half_a_box_apart(own_, other));
    return pairs;
  }

  HWY_INLINE Pairs pairs_within() const {
    Pairs pairs = pairs_with(place_);
    leave_out(pairs, hn::Not(less(own_atom_numbers(slice_), other_atom_numbers())));
    return pairs;
  }

  /* The mask has a bit for each pair of the two clusters. */
  HWY_INLINE Pairs without(u32 mask, Pairs pairs) const {
    static constexpr i32 bits[] = {1,   2,   4,    8,    16,   32,   64,    128,
                                   256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const integer own = hn::LoadU(Integers(), bits + slice_ * lane_count);
    leave_out(pairs, equal(hn::And(own, every_lane(mask)), own));
    return pairs;
  }

  template <class Value>
  HWY_INLINE void add(const Terms& formula, const Value& value, const Pairs& pairs) {
    LaneSums terms = formula.round(value, pairs);
    LaneSums other = window_.sums(pairs.place);
    for (u32 n = 0; n < 3; ++n) {
      sums_.words[n] = hn::Add(sums_.words[n], terms.words[n]);
      const integer word =
          terms.words[Terms::share == Share::first_two_swapped && n < 2 ? 1 - n : n];
      other.words[n] = Terms::share == Share::opposite ? hn::Sub(other.words[n], word)
                                                       : hn::Add(other.words[n], word);
    }
    sums_.magnitudes = sums_.magnitudes + terms.magnitudes;
    other.magnitudes = other.magnitudes + terms.magnitudes;
    window_.set_sums(pairs.place, other);
  }

  HWY_INLINE void finish() const {
    add_own_sums(window_, place_, equal(own_atom_numbers(slice_), other_atom_numbers()), sums_);
  }

 private:
  HWY_INLINE integer kind_of(integer word) const {
    return Terms::with_sites ? hn::And(word, kind_mask_) : word;
  }

  HWY_INLINE static void leave_out(Pairs& pairs, Mask lanes) {
    pairs.r2 = choose(lanes, R(std::numeric_limits<float>::infinity()), pairs.r2);
  }

  Window window_;
  BoxMatrix box_;
  u32 place_;
  u32 slice_;
  bool skewed_;
  integer kind_mask_;
  integer own_word_;
  Records own_; /* with the first of its rows of the table for a species */
  integer tenures_;
  LaneSums sums_;
};

/* From an entry to its sums is a chain of some seventy cycles, more than a processor can overlap
   with the next. So each turn of the loop does a different quarter of the work for four entries.
   The rare geometry is not worth that code. */
template <Geometry geometry, class Terms>
HWY_NOINLINE void walk_row(const Window& window, const BoxMatrix& box, const PairForm& form,
                           const RowView& row, typename Terms::Context& context) {
  Terms terms(context);
  for (u32 number = 0; number < slices; ++number) {
    Slice<geometry, Terms> slice(window, box, form, row.place, number);
    Pairs first = inverted(slice.without(row.own_mask, slice.pairs_within()));
    if (geometry == Geometry::any || row.count < 2) {
      for (u32 k = 0;; ++k) {
        slice.add(terms, terms.evaluate(first), first);
        if (k == row.count) break;
        first = slice.pairs_with(row[k]);
        if (geometry == Geometry::any && k < row.masked) first = slice.without(row.masks[k], first);
        first = inverted(first);
      }
    } else {
      Pairs second = inverted(slice.pairs_with(row[0]));
      Pairs third = slice.pairs_with(row[1]);
      auto value = terms.evaluate(first);
      for (u32 k = 2; k < row.count; ++k) {
        third = inverted(third);
        Pairs fourth = slice.pairs_with(row[k]);
        auto next_value = terms.evaluate(second);
        slice.add(terms, value, first);
        value = next_value;
        first = second;
        second = third;
        third = fourth;
      }
      third = inverted(third);
      auto next_value = terms.evaluate(second);
      slice.add(terms, value, first);
      value = terms.evaluate(third);
      slice.add(terms, next_value, second);
      slice.add(terms, value, third);
    }
    slice.finish();
  }
}

template <class Context>
using RowWalk = void (*)(const Window&, const BoxMatrix&, const PairForm&, const RowView&,
                         Context&);

/* `careful` must be for Geometry::any. It gets the masked entries too, unless `usual` heeds masks.
 */
template <class Context>
HWY_INLINE void walk_part(WorkItem work, CLUSTER_PAIRS_PARAMETERS, RowWalk<Context> usual,
                          RowWalk<Context> careful, Context& context,
                          bool usual_heeds_masks = false) {
  const Replica& replica = replicas[work.replica];
  const u64 part = u64{work.replica} * shape.parts + work.item;
  const BlockRange range = part_range(replica.atoms, shape.parts, work.item);
  const u32 own_blocks = range.end - range.begin;
  const u32 blocks = own_blocks + parts[part].spill;
  const u64 first_block = u64{work.replica} * shape.blocks + range.begin;
  const Window window(
      windows + u64{thread_number()} * shape.window_blocks * window_words_for(lane_count),
      shape.window_blocks);
  const auto place_of = [&](u32 block) { return block % shape.window_blocks * block_clusters; };

  u32* entries = list + part * shape.part_entries;
  u32 entered = 0;
  for (u32 block = 0; block < own_blocks; ++block) {
    for (; entered < std::min(blocks, block + parts[part].reach + 1u); ++entered) {
      window.enter(place_of(entered), replica, (range.begin + entered) % blocks_of(replica.atoms),
                   scalar::atoms_for(pass.form, positions, sites), references, shape);
    }
    const u32 place = place_of(block);
    ClusterRow* own_rows = rows + (first_block + block) * block_clusters;
    RowView views[block_clusters];
    for (u32 n = 0; n < block_clusters; ++n) {
      views[n] = wake(window, place + n, own_rows[n], entries);
      entries += own_rows[n].length + own_rows[n].masks;
    }
    for (u32 n = 0; n < block_clusters; ++n) {
      /* The next block's rows are about as long, and would all be waited for at once. */
      const u32* next = entries + (views[n].entries - views[0].entries);
      for (u32 k = 0; k < own_rows[n].length; k += 16) __builtin_prefetch(next + k);
      const auto walk =
          own_rows[n].ragged || pass.form.tight || pass.form.tilted == SKEWED ? careful : usual;
      RowView rest = views[n];
      if (rest.count == 0 && own_rows[n].foreign) continue;
      if (own_rows[n].masks > 0) {
        const u32* masks = rest.entries + own_rows[n].length;
        const u32 masked = own_rows[n].masks - 1u;
        rest = {rest.place, rest.count, rest.entries, masks[0], masks + 1, masked};
        if (masked > 0 && walk != careful && !usual_heeds_masks) {
          careful(window, replica.box, pass.form,
                  {rest.place, masked, rest.entries, ~0u, masks + 1, masked}, context);
          rest = {rest.place, rest.count - masked, rest.entries + masked, masks[0]};
        }
      }
      walk(window, replica.box, pass.form, rest, context);
    }
    window.leave(place, sums[first_block + block]);
  }
  for (u32 block = own_blocks; block < blocks; ++block)
    window.leave(place_of(block), spills[part * shape.window_blocks + block - own_blocks]);
}

FUNCTION void add_block(BlockSums& sums, const BlockSums& more) {
  for (u32 first = 0; first < block_atoms; first += lane_count) {
    for (u32 n = 0; n < 3; ++n) {
      hn::Store(hn::Add(hn::Load(Integers(), sums.words[n] + first),
                        hn::Load(Integers(), more.words[n] + first)),
                Integers(), sums.words[n] + first);
    }
    hn::Store(
        hn::Load(Reals(), sums.magnitudes + first) + hn::Load(Reals(), more.magnitudes + first),
        Reals(), sums.magnitudes + first);
  }
}

/* After every part has been walked: completes the sums of one with what the parts spilled onto it.
 */
FUNCTION BlockRange collect_spills(WorkItem work, u32 atoms, const ClusterPart* parts,
                                   ClusterShape shape, BlockSums* sums, const BlockSums* spills) {
  const BlockRange range = part_range(atoms, shape.parts, work.item);
  BlockSums* all = sums + u64{work.replica} * shape.blocks;
  for (u32 source = 0; source < shape.parts; ++source) {
    const u64 part = u64{work.replica} * shape.parts + source;
    const BlockSums* spilled = spills + part * shape.window_blocks;
    const u32 first = part_range(atoms, shape.parts, source).end;
    for (const u32 lap : {0u, blocks_of(atoms)}) {
      const u32 end = std::min(range.end + lap, first + parts[part].spill);
      for (u32 block = std::max(range.begin + lap, first); block < end; ++block)
        add_block(all[block - lap], spilled[block - first]);
    }
  }
  return range;
}
