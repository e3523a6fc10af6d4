/* Pair forces for vector units: each lane sums the row of one atom. With a full list, no two
   threads write to the same atom. */

/* A NarrowSum for each lane. */
struct NarrowSums {
  HWY_INLINE void add(real force_over_r, const Vector& d) {
    x = hn::Add(x, round_to_i32(force_over_r * d.x));
    y = hn::Add(y, round_to_i32(force_over_r * d.y));
    z = hn::Add(z, round_to_i32(force_over_r * d.z));
    magnitudes = magnitudes + hn::Abs(force_over_r);
  }

  integer x, y, z;
  real magnitudes;
};

FUNCTION NarrowSums no_forces() {
  return {every_lane(0u), every_lane(0u), every_lane(0u), R(0.0f)};
}

struct NarrowSumArray {
  HWY_INLINE explicit NarrowSumArray(const NarrowSums& sums) {
    x.store(sums.x);
    y.store(sums.y);
    z.store(sums.z);
    magnitudes.store(sums.magnitudes);
  }
  HWY_INLINE scalar::NarrowSum operator[](u32 lane) const {
    return {static_cast<u32>(x[lane]), static_cast<u32>(y[lane]), static_cast<u32>(z[lane]),
            magnitudes[lane]};
  }

  LaneArray<i32> x, y, z;
  LaneArray<float> magnitudes;
};

/* `plain` stands for the common case of a potential whose force is not changed by its truncation.
   Other forms are decided in the loop, by branches that never change. */
template <Lookup lookup, bool plain>
HWY_NOINLINE void add_forces(std::span<const Pairs> chunk, PairForm form,
                             const CoefficientTable& coefficients, NarrowSums& RESTRICT result) {
  if (plain) form.truncation = TRUNCATION_NONE;
  NarrowSums sums = result;
  for (const Pairs& pairs : chunk) {
    PairCoefficients c = coefficients.at<lookup>(pairs.table_row);
    const real r2 = pairs.r2.load();
    sums.add(hn::IfThenElseZero(r2 < c.cutoff2, pair_term(form, r2, c).force_over_r),
             pairs.d.load());
  }
  result = sums;
}

template <bool plain>
HWY_INLINE auto add_forces_variant(Lookup lookup) {
  return lookup == Lookup::none      ? add_forces<Lookup::none, plain>
         : lookup == Lookup::shuffle ? add_forces<Lookup::shuffle, plain>
                                     : add_forces<Lookup::gather, plain>;
}

HWY_NOINLINE static void deliver_one_by_one(PAIR_FORCES_PARAMETERS, u32 replica,
                                            const AtomBlock& block, const NarrowSumArray& sums) {
  for (u32 lane = 0; lane < block.atoms; ++lane)
    scalar::deliver_narrow_sum(PAIR_FORCES_ARGUMENTS, replica, block.first_atom + lane, sums[lane]);
}

FUNCTION void deliver_block(PAIR_FORCES_PARAMETERS, u32 replica, const AtomBlock& block,
                            const NarrowSums& sums) {
  const u32 slot = block.first_slot;
  if (pass.actions == BEGIN_STEP && block.atoms == lane_count &&
      all_of(sums.magnitudes < R(pass.narrow_bound))) {
    VectorArray quanta;
    quanta.store({to_real(sums.x), to_real(sums.y), to_real(sums.z)});
    if (try_move_atoms(MOTION_ARGUMENTS, replica, slot, block.positions(), quanta, pass.elapsed)) {
      check_displacements(replicas[replica], block.positions(), positions + slot, anchors + slot,
                          pass.elapsed);
      return;
    }
  }
  deliver_one_by_one(PAIR_FORCES_ARGUMENTS, replica, block, NarrowSumArray(sums));
}

static void pair_forces(WorkRange range, PAIR_FORCES_PARAMETERS) {
  const PairForm form = pass.form;
  const bool plain = form.truncation == TRUNCATION_NONE || form.truncation == TRUNCATION_SHIFT;
  const auto add = plain ? add_forces_variant<true>(lookup_for(form))
                         : add_forces_variant<false>(lookup_for(form));
  const CoefficientTable coefficients(table, form);

  const RowRange rows = rows_of(range, pass.part, replicas[range.replica]);
  for (u32 row = rows.begin; row < rows.end; row += lane_count) {
    const AtomBlock block(PAIR_FORCES_ARGUMENTS, range.replica, row);
    NarrowSums sums = no_forces();
    block.for_each_chunk(
        [&](std::span<const Pairs> chunk) { add(chunk, form, coefficients, sums); });
    deliver_block(PAIR_FORCES_ARGUMENTS, range.replica, block, sums);
  }
}
