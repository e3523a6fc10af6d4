/* The kernels that sum energies and tensors. They give the integers of the common kernels, but a
   thread adds to the shared totals only once. */

FUNCTION scalar::LongSum plus(scalar::LongSum sum, i64 quanta) {
  return {sum.high + (quanta >> 32), sum.low + static_cast<u32>(quanta)};
}

/* A rounded term as high 2^20 + low, in 32-bit lanes. It splits exactly into whole 2^20 and a
   remainder, which rounds as the term would. */
struct SplitTerm {
  /* Under these limits neither word of a sum overflows, with a factor of two to spare for
     rounding. */
  static constexpr float most_magnitudes = 0x1p50f;
  static constexpr i32 most_terms = 4095;

  HWY_INLINE explicit SplitTerm(real quanta)
      : high(round_to_i32(quanta * R(0x1p-20f))),
        low(round_to_i32(fnma(to_real(high), R(0x1p20f), quanta))) {}

  HWY_INLINE static i64 joined(i32 high_sum, i32 low_sum) {
    return i64{high_sum} * (1 << 20) + low_sum;
  }

  integer high, low;
};

/* The virial of a part. A pair counts once for each of its atoms that this rank owns. */
class VirialSum {
 public:
  HWY_INLINE void add(real weight, real r2, const Pairs& pairs) {
    const Mask small = hn::Abs(weight) * r2 < R(largest_narrow_term);
    if (!all_of(small)) add_wide(hn::IfThenZeroElse(small, weight), pairs.d, pairs.owners);
    weight = hn::IfThenElseZero(small, weight);
    const auto add_element = [&](u32 n, real a, real b) HWY_ATTR {
      SplitTerm term(weight * a * b);
      high_[n].store(hn::Add(high_[n].load(), hn::Mul(term.high, pairs.owners)));
      low_[n].store(hn::Add(low_[n].load(), hn::Mul(term.low, pairs.owners)));
    };
    add_element(0, pairs.d.x, pairs.d.x);
    add_element(1, pairs.d.y, pairs.d.y);
    add_element(2, pairs.d.z, pairs.d.z);
    add_element(3, pairs.d.x, pairs.d.y);
    add_element(4, pairs.d.x, pairs.d.z);
    add_element(5, pairs.d.y, pairs.d.z);
    if (++vectors_ == most_vectors) carry();
  }

  HWY_INLINE scalar::TensorSum total() {
    carry();
    return total_;
  }

 private:
  static constexpr u32 most_vectors = 128;
  static constexpr float largest_narrow_term = SplitTerm::most_magnitudes / (2 * most_vectors);

  HWY_NOINLINE void add_wide(real weight, Vector d, integer owners) {
    LaneArray<float> weights;
    VectorArray separations;
    LaneArray<i32> counts;
    weights.store(weight);
    separations.store(d);
    counts.store(owners);
    for (u32 lane = 0; lane < lane_count; ++lane) {
      for (i32 n = 0; weights[lane] != 0.0f && n < counts[lane]; ++n)
        total_ = scalar::plus_outer_product(total_, weights[lane], separations.get(lane));
    }
  }

  HWY_NOINLINE void carry() {
    u32 n = 0;
    for (scalar::LongSum* element :
         {&total_.xx, &total_.yy, &total_.zz, &total_.xy, &total_.xz, &total_.yz}) {
      i64 quanta = 0;
      for (u32 lane = 0; lane < lane_count; ++lane)
        quanta += SplitTerm::joined(high_[n][lane], low_[n][lane]);
      *element = scalar::carried(plus(*element, quanta));
      high_[n] = low_[n] = {};
      ++n;
    }
    vectors_ = 0;
  }

  LaneArray<i32> high_[6] = {}, low_[6] = {}; /* in the order of Triangle */
  u32 vectors_ = 0;
  scalar::TensorSum total_ = {};
};

struct TallyContext {
  PairContext pair;
  VirialSum virial;
  float energy_scale;
  bool capping;
};

/* An atom's sums are the two words of its energy, and the number and the magnitudes of its terms.
 */
template <u32 potential>
struct Tallies {
  template <Lookup lookup>
  class Terms {
   public:
    using Context = TallyContext;
    static constexpr Share share = Share::same;
    static constexpr bool with_sites = may_have_sites<potential>;

    struct Value {
      real energy, weight;
      Mask inside;
    };

    HWY_INLINE explicit Terms(Context& context) : context_(context) {}

    HWY_INLINE Value evaluate(const Pairs& pairs) const {
      PairCoefficients c = context_.pair.coefficients.at<lookup>(pairs);
      const Mask inside = pairs.r2 < c.cutoff2;
      PairTerm term = pair_term_from(known_form<potential, lookup>(context_.pair.form), pairs.r2,
                                     pairs.inv_r2, c);
      if (context_.capping) term.force_over_r = capped(term.force_over_r, pairs.r2);
      return {hn::IfThenElseZero(inside, term.energy) * R(context_.energy_scale),
              hn::IfThenElseZero(inside, term.force_over_r) * R(context_.energy_scale), inside};
    }

    HWY_INLINE LaneSums round(const Value& value, const Pairs& pairs) const {
      context_.virial.add(value.weight, hn::IfThenElseZero(value.inside, pairs.r2), pairs);
      SplitTerm energy(value.energy);
      return {{energy.high, energy.low, hn::Neg(bits_of(hn::VecFromMask(Reals(), value.inside)))},
              hn::Abs(value.energy)};
    }

   private:
    Context& context_;
  };
};

template <u32 potential>
static void pair_energies(WorkItem work, CLUSTER_PAIRS_PARAMETERS) {
  const auto walk = walk_for<Geometry::any, Tallies<potential>::template Terms>(pass.form);
  TallyContext context = {{CoefficientTable(table, pass.form), pass.form},
                          {},
                          replicas[work.replica].energy_scale,
                          (pass.actions & CAP_FORCES) != 0};
  walk_part(work, CLUSTER_PAIRS_ARGUMENTS, walk, walk, context);
  scalar::add_to_tensor(stripes, work.replica * pass.total_count + TOTAL_VIRIAL, work.item,
                        context.virial.total());
}
