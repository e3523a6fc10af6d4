/* The coefficients of each lane's pair of species. */

enum class Lookup {
  none,    /* one species */
  shuffle, /* a coefficient's values for all pairs of species fit in one vector */
  gather
};

FUNCTION Lookup lookup_for(PairForm form) {
  if (form.species == 1u) return Lookup::none;
  return u64{form.species} * form.species <= lane_count ? Lookup::shuffle : Lookup::gather;
}

class CoefficientTable {
 public:
  HWY_INLINE CoefficientTable(const PairRow* table, PairForm form)
      : table_(table),
        kind_mask_(every_lane(scalar::kind_mask(form))),
        first_rows_(
            gathered(hn::Min(lane_numbers(), every_lane(form.species * form.species - 1u)))) {}

  template <Lookup lookup>
  HWY_INLINE PairCoefficients at(const Pairs& pairs, const PairForm& form) const {
    PairCoefficients c = of_rows<lookup>(pairs.table_row);
    c.cubics = reinterpret_cast<const Cubic*>(table_);
    if (READS_CHARGES(form)) {
      c.cutoff2 = R(screening(form)->cutoff2);
      c.own_factor = to_real(hn::AndNot(kind_mask_, pairs.own_word));
      c.other_factor = to_real(hn::AndNot(kind_mask_, pairs.other_word));
    } else {
      c.own_factor = real_from_bits(hn::AndNot(kind_mask_, pairs.own_word));
      c.other_factor = real_from_bits(hn::AndNot(kind_mask_, pairs.other_word));
    }
    return c;
  }

  HWY_INLINE const Screening* screening(const PairForm& form) const {
    return screening_of(form, reinterpret_cast<const Cubic*>(table_));
  }

 private:
  template <Lookup lookup>
  HWY_INLINE PairCoefficients of_rows(integer rows) const {
    if constexpr (lookup == Lookup::none) {
      return picked([](real values) HWY_ATTR { return values; });
    } else if constexpr (lookup == Lookup::shuffle) {
      const auto indices = hn::IndicesFromVec(Reals(), rows);
      return picked([&](real values) HWY_ATTR { return hn::TableLookupLanes(values, indices); });
    } else {
      return gathered(rows);
    }
  }

  template <class Pick>
  HWY_INLINE PairCoefficients picked(Pick pick) const {
    const auto& p = first_rows_.potential;
    const auto& t = first_rows_.truncation;
    return {pick(first_rows_.cutoff2),
            {pick(p[0]), pick(p[1]), pick(p[2])},
            {pick(t[0]), pick(t[1]), pick(t[2]), pick(t[3])},
            nullptr,
            R(0.0f),
            R(0.0f)};
  }

  HWY_INLINE PairCoefficients gathered(integer row_numbers) const {
    LaneArray<i32> rows;
    rows.store(row_numbers);
    Records p = gather_records([&](u32 lane) { return &table_[rows.lanes[lane]]; });
    Records t = gather_records([&](u32 lane) { return table_[rows.lanes[lane]].truncation; });
    return {real_from_bits(p.x),
            {real_from_bits(p.y), real_from_bits(p.z), real_from_bits(p.w)},
            {real_from_bits(t.x), real_from_bits(t.y), real_from_bits(t.z), real_from_bits(t.w)},
            nullptr,
            R(0.0f),
            R(0.0f)};
  }

  const PairRow* table_;
  integer kind_mask_;
  PairCoefficients first_rows_; /* row n in lane n */
};
