/* The kernels that sum energies and tensors. They give the integers of the common kernels of the
   same names, but a thread adds to the shared totals only once. */

FUNCTION scalar::LongSum plus(scalar::LongSum sum, i64 quanta) {
  return {sum.high + (quanta >> 32), sum.low + static_cast<u32>(quanta)};
}

/* A sum of rounded terms as high 2^20 + low, in 32-bit lanes. A term splits exactly into whole
   2^20 and a remainder, which rounds as the term would. */
struct SplitSum {
  /* Under these limits neither word overflows, with a factor of two to spare for rounding. */
  static constexpr float most_magnitudes = 0x1p50f;
  static constexpr u32 most_terms = 4095;

  HWY_INLINE void add(real quanta) {
    const integer whole = round_to_i32(quanta * R(0x1p-20f));
    high.store(hn::Add(high.load(), whole));
    low.store(hn::Add(low.load(), round_to_i32(fnma(to_real(whole), R(0x1p20f), quanta))));
  }
  HWY_INLINE i64 operator[](u32 lane) const { return i64{high[lane]} * (1 << 20) + low[lane]; }

  LaneArray<i32> high, low;
};

constexpr u32 tensor_elements = 6;

struct TalliedSums {
  NarrowSums force;
  SplitSum energy;
  SplitSum virial[tensor_elements]; /* in the order of Triangle */
  LaneArray<float> magnitudes;      /* a bound on each of those sums */
};

template <Lookup lookup>
HWY_NOINLINE void add_tallied(std::span<const Pairs> chunk, PairForm form,
                              const CoefficientTable& coefficients, float energy_scale,
                              TalliedSums& RESTRICT sums) {
  for (const Pairs& pairs : chunk) {
    PairCoefficients c = coefficients.at<lookup>(pairs.table_row);
    Vector d = pairs.d.load();
    const real r2 = pairs.r2.load();
    const Mask inside = r2 < c.cutoff2;
    PairTerm term = pair_term(form, r2, c);
    const real force_over_r = hn::IfThenElseZero(inside, term.force_over_r);
    const real energy = hn::IfThenElseZero(inside, term.energy) * R(energy_scale);
    const real weight = force_over_r * R(energy_scale);
    sums.force.add(force_over_r, d);
    sums.energy.add(energy);
    sums.virial[0].add(weight * d.x * d.x);
    sums.virial[1].add(weight * d.y * d.y);
    sums.virial[2].add(weight * d.z * d.z);
    sums.virial[3].add(weight * d.x * d.y);
    sums.virial[4].add(weight * d.x * d.z);
    sums.virial[5].add(weight * d.y * d.z);
    sums.magnitudes.store(sums.magnitudes.load() +
                          fma(hn::Abs(weight), hn::IfThenElseZero(inside, r2), hn::Abs(energy)));
  }
}

/* An atom's energy, from balanced words as in the common kernel. */
FUNCTION float energy_as_float(i64 quanta) {
  const i64 low = static_cast<i32>(quanta);
  return scalar::fma(static_cast<float>((quanta - low) >> 32), 0x1p32f, static_cast<float>(low));
}

HWY_NOINLINE static void one_wide_sum(WorkItem work, PAIR_FORCES_PARAMETERS, i64* stripes,
                                      float* energies) {
  scalar::wide_pair_forces(work, PAIR_FORCES_ARGUMENTS, stripes, energies);
}

static void tally_listed_pairs(WorkRange range, PAIR_FORCES_PARAMETERS, i64* stripes,
                               float* energies) {
  const Replica& replica = replicas[range.replica];
  const Lookup lookup = lookup_for(pass.form);
  const auto add = lookup == Lookup::none      ? add_tallied<Lookup::none>
                   : lookup == Lookup::shuffle ? add_tallied<Lookup::shuffle>
                                               : add_tallied<Lookup::gather>;
  const CoefficientTable coefficients(table, pass.form);
  scalar::LongSum energy = {};
  scalar::LongSum virial[tensor_elements] = {};

  const RowRange rows = rows_of(range, pass.part, replica);
  for (u32 row = rows.begin; row < rows.end; row += lane_count) {
    const AtomBlock block(PAIR_FORCES_ARGUMENTS, range.replica, row);
    TalliedSums sums = {no_forces(), {}, {}, {}};
    block.for_each_chunk([&](std::span<const Pairs> chunk) {
      add(chunk, pass.form, coefficients, replica.energy_scale, sums);
    });

    const NarrowSumArray narrow(sums.force);
    for (u32 lane = 0; lane < block.atoms; ++lane) {
      if (!(scalar::narrow_sum_is_exact(pass, narrow.magnitudes[lane]) &&
            sums.magnitudes[lane] < SplitSum::most_magnitudes &&
            block.longest_row() <= SplitSum::most_terms)) {
        one_wide_sum({row + lane, range.replica}, PAIR_FORCES_ARGUMENTS, stripes, energies);
        continue;
      }
      scalar::deliver_force(PAIR_FORCES_ARGUMENTS, range.replica, block.first_atom + lane,
                            {narrow.x[lane], narrow.y[lane], narrow.z[lane]});
      energy = plus(energy, sums.energy[lane]);
      for (u32 k = 0; k < tensor_elements; ++k) virial[k] = plus(virial[k], sums.virial[k][lane]);
      const float own = energy_as_float(sums.energy[lane]);
      float& stored = energies[block.first_slot + lane];
      stored = pass.actions & ADD_FORCE ? stored + own : own;
    }
  }

  const u32 totals = range.replica * pass.total_count;
  scalar::add_to_total(stripes, totals + TOTAL_ENERGY + pass.entry, range.begin, energy);
  for (u32 k = 0; k < tensor_elements; ++k)
    scalar::add_to_total(stripes, totals + TOTAL_VIRIAL + k, range.begin, virial[k]);
}

static void wide_pair_forces(WorkRange range, PAIR_FORCES_PARAMETERS, i64* stripes,
                             float* energies) {
  if ((pass.actions & (TALLY | ALL_PAIRS)) == TALLY) {
    tally_listed_pairs(range, PAIR_FORCES_ARGUMENTS, stripes, energies);
    return;
  }
  for (u32 item = range.begin; item < range.end; ++item)
    one_wide_sum({item, range.replica}, PAIR_FORCES_ARGUMENTS, stripes, energies);
}

static void tally_kinetic(WorkRange range, const Replica* replicas, const Velocity* velocities,
                          i64* stripes, u32 total_count) {
  const Replica& replica = replicas[range.replica];
  scalar::TensorSum sum = scalar::empty_tensor();
  for (u32 atom = range.begin; atom < std::min(range.end, replica.atoms); ++atom) {
    const Velocity v = velocities[replica.first_slot + atom];
    sum = scalar::plus_outer_product(sum, v.mass * replica.kinetic_scale, {v.x, v.y, v.z});
  }
  scalar::add_to_tensor(stripes, range.replica * total_count + TOTAL_KINETIC, range.begin, sum);
}
