/* Charges and Lennard-Jones over a row of cluster pairs. Their term is too long for one loop to
   keep in registers. So the atoms of the row's other clusters are copied side by side, and short
   loops go over those for each own atom. The first loop finds the vectors that have a pair within
   the cutoff, and the others take only those. An own atom with no Lennard-Jones term skips that
   part. */

/* The two coefficients of each pair of species, in vectors that have a species in each lane. All
   pairs share their truncation. */
class LennardJonesTable {
 public:
  static bool suits(PairForm form) {
    return form.species <= 32 * lane_count && form.truncation != TRUNCATION_FORCE_SHIFT;
  }

  LennardJonesTable(const PairRow* table, PairForm form)
      : common(*table),
        pages_((form.species + lane_count - 1) / lane_count),
        values_(2 * pages_ * form.species),
        acts_(form.species) {
    for (u32 own = 0; own < form.species; ++own) {
      for (u32 other = 0; other < form.species; ++other) {
        const PairRow& row = table[own * form.species + other];
        if (row.potential[0] == 0 && row.potential[1] == 0) continue;
        common = row;
        acts_[own] = 1;
        for (u32 n = 0; n < 2; ++n)
          values_[2 * (own * pages_ + other / lane_count) + n][other % lane_count] =
              row.potential[n];
      }
    }
  }

  HWY_INLINE bool acts_on(u32 species) const { return acts_[species] != 0; }
  HWY_INLINE const LaneArray<float>* page(u32 own, u32 number) const {
    return &values_[2 * (own * pages_ + number)];
  }

  PairRow common;

 private:
  u32 pages_;
  std::vector<LaneArray<float>> values_;
  std::vector<std::uint8_t> acts_;
};

struct ChargedContext : PairContext {
  LennardJonesTable lennard_jones;
};

/* Some of a row's clusters, side by side. */
class Batch {
 public:
  static constexpr u32 most_clusters = 96;

  HWY_INLINE Batch(const Window& window, const BoxMatrix& box, const ChargedContext& context,
                   const RowView& row)
      : window_(window), box_(box), context_(context), row_(row) {}

  /* The row's own cluster has the number 0, and its entries follow. */
  HWY_INLINE void add(u32 first, u32 end) {
    first_ = first;
    clusters_ = end - first;
    atoms_ = round_up(clusters_ * cluster_atoms, lane_count);
    copy_atoms();
    for (u32 own = 0; own < cluster_atoms; ++own) {
      context_.form.tilted ? measure<true>(own) : measure<false>(own);
      leave_out(own);
      evaluate(static_cast<u32>(window_.species(row_.place)[own]));
      sum(own);
    }
    return_sums();
  }

 private:
  static constexpr u32 most_atoms = most_clusters * cluster_atoms;

  /* The gap keeps the arrays from sharing their sets in the cache. */
  template <class Value>
  struct Column {
    using Tag = hn::Rebind<Value, Reals>;
    HWY_INLINE hn::Vec<Tag> at(u64 atom) const { return hn::Load(Tag(), values + atom); }
    HWY_INLINE void set(u64 atom, hn::Vec<Tag> vector) { hn::Store(vector, Tag(), values + atom); }

    alignas(64) Value values[most_atoms + 16];
  };

  HWY_NOINLINE void copy_atoms() {
    const Window window = window_;
    const RowView row = row_;
    const u32 first = first_, clusters = clusters_, own = first == 0 ? 1 : 0;
    row_places_[0] = row.place;
    /* A list has a vector to spare at its end. */
    for (u32 cluster = own; cluster < clusters; cluster += lane_count) {
      const auto* entries = reinterpret_cast<const i32*>(row.entries + first + cluster - 1);
      hn::StoreU(hn::ShiftRight<gap_bits>(hn::LoadU(Integers(), entries)), Integers(),
                 reinterpret_cast<i32*>(row_places_ + cluster));
    }
    std::fill_n(row_places_ + clusters, lane_count / cluster_atoms, row.place);

    const integer kind_mask = every_lane(scalar::kind_mask(context_.form));
    integer highest = every_lane(0u), lowest = kind_mask;
    for (u64 atom = 0, atoms = atoms_; atom < atoms; atom += lane_count) {
      const i32* records[lane_count / cluster_atoms];
      for (u32 n = 0; n < lane_count / cluster_atoms; ++n) {
        const u32 place = row_places_[atom / cluster_atoms + n];
        records[n] = window.x(place);
        __builtin_prefetch(window.atom_sums(place));
      }
      const auto joined = [&records](u32 word) HWY_ATTR {
        return join_clusters(
            [&](u32 lane) { return records[lane / cluster_atoms] + word * cluster_atoms; });
      };
      integer words[] = {joined(0), joined(1), joined(2), joined(3)};
      for (u32 axis = 0; axis < 3; ++axis) fractions_[axis].set(atom, words[axis]);
      const integer kind = hn::And(words[3], kind_mask);
      charges_.set(atom, to_real(hn::AndNot(kind_mask, words[3])));
      kinds_.set(atom, kind);
      highest = hn::Max(highest, kind);
      lowest = hn::Min(lowest, kind);
      for (Column<i32>& sums : sums_) sums.set(atom, every_lane(0u));
      magnitudes_.set(atom, R(0.0f));
    }
    first_page_ = static_cast<u32>(hn::GetLane(hn::MinOfLanes(Integers(), lowest))) / lane_count;
    last_page_ = static_cast<u32>(hn::GetLane(hn::MaxOfLanes(Integers(), highest))) / lane_count;
  }

  /* Calls `visit` with the first atom of each vector that `measure` has kept. */
  template <class Visit>
  HWY_INLINE void for_near(Visit visit) const {
    for (const u32 *next = near_, *end = near_ + near_count_; next != end; ++next)
      visit(u64{*next});
  }

  template <bool tilted>
  HWY_NOINLINE void measure(u32 own) {
    const BoxMatrix box = box_;
    const auto of_own = [own](const i32* words)
                            HWY_ATTR { return every_lane(static_cast<u32>(words[own])); };
    Records self = {of_own(window_.x(row_.place)), of_own(window_.y(row_.place)),
                    of_own(window_.z(row_.place)), every_lane(0u)};
    const real cutoff2 = R(context_.lennard_jones.common.cutoff2);
    u64 count = 0;
    for (u64 atom = 0, atoms = atoms_; atom < atoms; atom += lane_count) {
      Records other = {fractions_[0].at(atom), fractions_[1].at(atom), fractions_[2].at(atom),
                       every_lane(0u)};
      Vector d = separation(box, tilted, self, other);
      const real r2 = norm2(d);
      d_[0].set(atom, d.x);
      d_[1].set(atom, d.y);
      d_[2].set(atom, d.z);
      r2_.set(atom, r2);
      terms_.set(atom, reciprocal(r2));
      near_[count] = static_cast<u32>(atom);
      count += any_of(r2 < cutoff2) ? 1 : 0;
    }
    near_count_ = static_cast<u32>(count);
  }

  /* Moves the pairs that do not count to the cutoff. */
  HWY_INLINE void leave_out(u32 own) {
    const float cutoff2 = context_.coefficients.screening(context_.form)->cutoff2;
    for (u32 number = first_; number <= row_.masked && number < first_ + clusters_; ++number) {
      const u32 mask =
          (number == 0 ? row_.own_mask : row_.masks[number - 1]) >> own * cluster_atoms |
          (number == 0 ? (2u << own) - 1 : 0);
      float* r2 = r2_.values + (number - first_) * cluster_atoms;
      const ClusterReals tag;
      static constexpr i32 bits[] = {1, 2, 4, 8};
      const auto out = hn::TestBit(hn::Set(ClusterIntegers(), static_cast<i32>(mask)),
                                   hn::LoadU(ClusterIntegers(), bits));
      hn::Store(hn::IfThenElse(hn::RebindMask(tag, out), hn::Set(tag, cutoff2), hn::Load(tag, r2)),
                tag, r2);
    }
    for (u32 atom = clusters_ * cluster_atoms; atom < atoms_; ++atom) r2_.values[atom] = cutoff2;
  }

  HWY_NOINLINE void look_up(u32 species) {
    const u32 first_page = first_page_, last_page = last_page_;
    const LaneArray<float>* pages = context_.lennard_jones.page(species, 0);
    const auto from_pages = [&](auto count) HWY_ATTR {
      for_near([&](u64 atom) HWY_ATTR __attribute__((always_inline)) {
        const integer kind = kinds_.at(atom);
        const auto lanes = hn::IndicesFromVec(Reals(), hn::And(kind, every_lane(lane_count - 1)));
        const LaneArray<float>* page = pages + 2 * first_page;
        real a = hn::TableLookupLanes(page[0].load(), lanes),
             b = hn::TableLookupLanes(page[1].load(), lanes);
        for (u32 n = 1; n < count; ++n) {
          const Mask earlier = less(kind, every_lane((first_page + n) * lane_count));
          a = choose(earlier, a, hn::TableLookupLanes(page[2 * n].load(), lanes));
          b = choose(earlier, b, hn::TableLookupLanes(page[2 * n + 1].load(), lanes));
        }
        coefficients_[0].set(atom, a);
        coefficients_[1].set(atom, b);
      });
    };
    switch (last_page - first_page + 1) {
      case 1:
        return from_pages(std::integral_constant<u32, 1>());
      case 2:
        return from_pages(std::integral_constant<u32, 2>());
      case 3:
        return from_pages(std::integral_constant<u32, 3>());
      case 4:
        return from_pages(std::integral_constant<u32, 4>());
      default:
        return from_pages(last_page - first_page + 1);
    }
  }

  enum class Term { bare, plain, truncated };

  /* Turns each 1 / r^2 into the force over r. `known_terms` are those of the screening, or 0. */
  template <Term term, u32 known_terms>
  HWY_NOINLINE void evaluate_as(float charge) {
    PairForm form = context_.form;
    form.potential = POTENTIAL_CHARGED;
    if (term == Term::plain) form.truncation = TRUNCATION_NONE;
    if (known_terms > 0) {
      form.terms = known_terms;
      form.linear = 0;
    }
    /* A table of no rows, which the stores cannot change. So its numbers stay in registers. */
    form.species = 0;
    const Screening screening = *context_.coefficients.screening(context_.form);
    const PairRow& common = context_.lennard_jones.common;
    const auto& t = common.truncation;
    PairCoefficients c = {R(common.cutoff2),
                          {R(0.0f), R(0.0f), R(common.potential[2])},
                          {R(t[0]), R(t[1]), R(t[2]), R(t[3])},
                          reinterpret_cast<const Cubic*>(&screening),
                          R(charge),
                          R(0.0f)};
    for_near([&](u64 atom) HWY_ATTR __attribute__((always_inline)) {
      const real r2 = r2_.at(atom), inv_r2 = terms_.at(atom);
      c.other_factor = charges_.at(atom);
      if (term != Term::bare) {
        c.potential[0] = coefficients_[0].at(atom);
        c.potential[1] = coefficients_[1].at(atom);
      }
      const real force = term == Term::bare ? bare_charge_term(form, r2, inv_r2, c).force_over_r
                                            : pair_term_from(form, r2, inv_r2, c).force_over_r;
      terms_.set(atom, hn::IfThenElseZero(r2 < c.cutoff2, force));
    });
  }

  /* The usual tolerances of PME give these numbers of terms. */
  template <Term term>
  HWY_INLINE void evaluate_as(float charge) {
    switch (context_.form.linear ? 0 : context_.form.terms) {
      case 8:
        return evaluate_as<term, 8>(charge);
      case 9:
        return evaluate_as<term, 9>(charge);
      case 10:
        return evaluate_as<term, 10>(charge);
      case 11:
        return evaluate_as<term, 11>(charge);
      case 12:
        return evaluate_as<term, 12>(charge);
      default:
        return evaluate_as<term, 0>(charge);
    }
  }

  HWY_INLINE void evaluate(u32 word) {
    const u32 species = word & scalar::kind_mask(context_.form);
    const float charge = scalar::charge_of({.species = word}, scalar::factor_bits(context_.form));
    if (!context_.lennard_jones.acts_on(species)) return evaluate_as<Term::bare>(charge);
    look_up(species);
    is_plain(context_.form) ? evaluate_as<Term::plain>(charge)
                            : evaluate_as<Term::truncated>(charge);
  }

  HWY_NOINLINE void sum(u32 own) {
    const Screening screening = {.knee2 = context_.coefficients.screening(context_.form)->knee2};
    LaneSums total = no_sums();
    for_near([&](u64 atom) HWY_ATTR __attribute__((always_inline)) {
      const real force_over_r = terms_.at(atom);
      for (u32 axis = 0; axis < 3; ++axis) {
        const integer quanta = round_to_i32(force_over_r * d_[axis].at(atom));
        total.words[axis] = hn::Add(total.words[axis], quanta);
        sums_[axis].set(atom, hn::Sub(sums_[axis].at(atom), quanta));
      }
      const real size = magnitude(force_over_r), weight = narrow_weight(&screening, r2_.at(atom));
      total.magnitudes = fma(size, weight, total.magnitudes);
      magnitudes_.set(atom, fma(size, weight, magnitudes_.at(atom)));
    });
    add_own_sums(window_, row_.place, equal(other_atom_numbers(), every_lane(own)), total);
  }

  HWY_NOINLINE void return_sums() {
    const Window window = window_;
    const auto add = [](auto* to, auto words) HWY_ATTR {
      const hn::DFromV<decltype(words)> tag;
      hn::Store(hn::Add(hn::Load(tag, to), words), tag, to);
    };
    for (u64 cluster = 0, clusters = clusters_; cluster < clusters; ++cluster) {
      i32* words = window.atom_sums(row_places_[cluster]);
      const auto along = [&](u32 axis) HWY_ATTR {
        return hn::Load(ClusterIntegers(), sums_[axis].values + cluster * cluster_atoms);
      };
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
      add(words, hn::Combine(hn::Twice<ClusterIntegers>(), along(1), along(0)));
#else
      add(words, along(0));
      add(words + cluster_atoms, along(1));
#endif
      add(words + 2 * cluster_atoms, along(2));
      add(reinterpret_cast<float*>(words + 3 * cluster_atoms),
          hn::Load(ClusterReals(), magnitudes_.values + cluster * cluster_atoms));
    }
  }

  const Window& window_;
  const BoxMatrix& box_;
  const ChargedContext& context_;
  const RowView& row_;
  u32 first_ = 0, clusters_ = 0;
  u32 atoms_ = 0;                              /* with those that fill the last vector */
  u32 first_page_ = 0, last_page_ = 0;         /* of the atoms' species in the table */
  u32 row_places_[most_clusters + lane_count]; /* in the window */
  Column<i32> fractions_[3], kinds_, sums_[3];
  Column<float> charges_, magnitudes_;
  /* For one own atom. */
  u32 near_[most_atoms / lane_count + 1], near_count_ = 0;
  Column<float> d_[3], r2_, terms_, coefficients_[2];
};

HWY_NOINLINE static void walk_in_batches(const Window& window, const BoxMatrix& box,
                                         const PairForm& /*form*/, const RowView& row,
                                         const PairContext& context) {
  Batch batch(window, box, static_cast<const ChargedContext&>(context), row);
  const u32 clusters = row.count + 1, batches = divide_up(clusters, Batch::most_clusters);
  for (u32 n = 0; n < batches; ++n) batch.add(clusters * n / batches, clusters * (n + 1) / batches);
}

static void charged_forces(WorkItem work, CLUSTER_PAIRS_PARAMETERS) {
  const PairForm form = pass.form;
  const auto careful = walk_for<Geometry::any, Forces<POTENTIAL_CHARGED, false>::Terms>(form);
  const bool batched = LennardJonesTable::suits(form);
  const ChargedContext context = {{CoefficientTable(table, form), form},
                                  {table, batched ? form : PairForm{}}};
  walk_part<const PairContext>(work, CLUSTER_PAIRS_ARGUMENTS, batched ? walk_in_batches : careful,
                               careful, context, true);
}
