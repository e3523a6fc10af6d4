/* Pair forces for vector units: the lanes are neighbours of one atom. With a full list, no two
   threads write to the same atom. */

enum class Lookup {
  none,    /* one species */
  shuffle, /* an atom's coefficients with every species fit in one vector */
  gather
};

constexpr u32 row_floats = sizeof(PairRow) / sizeof(float);

template <class Field>
HWY_INLINE PairCoefficients coefficients_from(Field field) {
  return {field(0), {field(1), field(2), field(3)}, {field(4), field(5), field(6), field(7)}};
}

/* The coefficients of an atom of one species with atoms of others. */
template <Lookup lookup>
class CoefficientTable {
 public:
  HWY_INLINE CoefficientTable(const PairRow* table, u32 species)
      : table_(table), species_(species) {
    if constexpr (lookup != Lookup::gather) {
      const integer partners = hn::Min(hn::Iota(Integers(), 0), every_lane(species - 1u));
      for (u32 own = 0; own < species; ++own) {
        for (u32 field = 0; field < row_floats; ++field)
          fields_[own][field] = gathered(own, partners, field);
      }
    }
  }

  HWY_INLINE PairCoefficients operator()(u32 own, integer partners) const {
    return coefficients_from([&](u32 field) HWY_ATTR {
      if constexpr (lookup == Lookup::none) {
        return fields_[0][field];
      } else if constexpr (lookup == Lookup::shuffle) {
        return hn::TableLookupLanes(fields_[own][field], hn::IndicesFromVec(Reals(), partners));
      } else {
        return gathered(own, partners, field);
      }
    });
  }

 private:
  HWY_INLINE real gathered(u32 own, integer partners, u32 field) const {
    const auto* rows = reinterpret_cast<const float*>(table_ + u64{own} * species_);
    return hn::GatherIndex(Reals(), rows + field, hn::Mul(partners, every_lane(row_floats)));
  }

  real fields_[lookup == Lookup::shuffle ? lane_count : 1][row_floats];
  const PairRow* table_;
  u32 species_;
};

FUNCTION Mask half_a_box_apart(const Positions& a, const Positions& b) {
  const auto apart = [](integer p, integer q) HWY_ATTR {
    return hn::RebindMask(Reals(), hn::Eq(hn::Sub(p, q), every_lane(0x80000000u)));
  };
  return hn::Or(apart(a.x, b.x), hn::Or(apart(a.y, b.y), apart(a.z, b.z)));
}

FUNCTION u32 sum_of_lanes(integer values) {
  return static_cast<u32>(hn::GetLane(hn::SumOfLanes(Integers(), values)));
}

/* `plain` stands for the common case of a potential whose force is not changed by its truncation,
   in a box of ordinary size. Other forms are decided in the loop, by branches that never change. */
template <Lookup lookup, bool tilted, bool plain>
HWY_NOINLINE void specialized_pair_forces(WorkRange range, PAIR_FORCES_PARAMETERS) {
  const Replica& replica = replicas[range.replica];
  const Triangle box = replica.box;
  const CoefficientTable<lookup> coefficients(table, pass.form.species);
  PairForm form = pass.form;
  if (plain) form = {form.potential, TRUNCATION_NONE, form.species, tilted, false};

  const u32 end = std::min(pass.part.first_atom + range.end, replica.atoms);
  for (u32 atom = pass.part.first_atom + range.begin; atom < end; ++atom) {
    const u32* row = list + scalar::row_offset(pass.part, range.replica,
                                               atom - pass.part.first_atom, LIST_SLICE);
    const u32 slot = replica.first_slot + atom;
    const u32 count = lengths[slot];
    const u32 own_species = positions[slot].species;
    const Positions self = every_lane(positions[slot]);
    integer x = every_lane(0u);
    integer y = x;
    integer z = x;
    real magnitudes = R(0.0f);
    for (u32 entry = 0; entry < count; entry += lane_count) {
      const Positions other = gather_positions(positions, row + entry);
      const PairCoefficients c = coefficients(own_species, other.species);
      const Vector d = separation(box, tilted, self, other);
      const real r2 = norm2(d);
      const Mask listed =
          hn::RebindMask(Reals(), hn::Lt(hn::Iota(Integers(), 0), every_lane(count - entry)));
      Mask inside = hn::And(listed, r2 < c.cutoff2);
      if (form.tight) inside = hn::AndNot(half_a_box_apart(self, other), inside);
      const real force_over_r = hn::IfThenElseZero(inside, pair_term(form, r2, c).force_over_r);
      x = hn::Add(x, round_to_i32(force_over_r * d.x));
      y = hn::Add(y, round_to_i32(force_over_r * d.y));
      z = hn::Add(z, round_to_i32(force_over_r * d.z));
      magnitudes = magnitudes + hn::Abs(force_over_r);
    }
    scalar::deliver_narrow_sum(PAIR_FORCES_ARGUMENTS, range.replica, atom,
                               {sum_of_lanes(x), sum_of_lanes(y), sum_of_lanes(z),
                                hn::GetLane(hn::SumOfLanes(Reals(), magnitudes))});
  }
}

template <Lookup lookup>
void pair_forces_by_lookup(WorkRange range, PAIR_FORCES_PARAMETERS) {
  const PairForm form = pass.form;
  const bool plain =
      !form.tight && (form.truncation == TRUNCATION_NONE || form.truncation == TRUNCATION_SHIFT);
  const auto variant = !plain        ? specialized_pair_forces<lookup, true, false>
                       : form.tilted ? specialized_pair_forces<lookup, true, true>
                                     : specialized_pair_forces<lookup, false, true>;
  variant(range, PAIR_FORCES_ARGUMENTS);
}

static void pair_forces(WorkRange range, PAIR_FORCES_PARAMETERS) {
  const auto variant = pass.form.species == 1u           ? pair_forces_by_lookup<Lookup::none>
                       : pass.form.species <= lane_count ? pair_forces_by_lookup<Lookup::shuffle>
                                                         : pair_forces_by_lookup<Lookup::gather>;
  variant(range, PAIR_FORCES_ARGUMENTS);
}
