/* Pair forces over the list of cluster pairs. One launch sums them, and a second finalises them. A
   term's negative rounds to the negative of its integer, so the other atom of a pair gets just what
   it would have computed. */

struct PairContext {
  CoefficientTable coefficients;
  PairForm form;
};

/* In the place of a potential that is known only when the kernel runs. */
constexpr u32 any_potential = ~0u;

template <u32 potential>
constexpr bool may_have_sites = potential != POTENTIAL_LENNARD_JONES;

/* Tells the compiler what a template knows. */
template <u32 potential, Lookup lookup>
HWY_INLINE PairForm known_form(PairForm form) {
  if (potential != any_potential) form.potential = potential;
  /* Charges have kernels of their own. */
  if (potential == any_potential && form.potential == POTENTIAL_CHARGED) __builtin_unreachable();
  form.species = lookup == Lookup::none ? 1u : std::max(form.species, 2u);
  return form;
}

/* The sums are those of a NarrowSum. `plain` stands for the common case of a potential whose force
   is not changed by its truncation. Other forms are decided in the loop, by branches that never
   change. */
template <u32 potential, bool plain>
struct Forces {
  template <Lookup lookup>
  class Terms {
   public:
    using Context = const PairContext;
    static constexpr Share share = Share::opposite;
    static constexpr bool with_sites = may_have_sites<potential>;

    HWY_INLINE explicit Terms(Context& context)
        : coefficients_(context.coefficients), form_(known_form<potential, lookup>(context.form)) {
      if (plain) form_.truncation = TRUNCATION_NONE;
    }

    HWY_INLINE real evaluate(const Pairs& pairs) const {
      PairCoefficients c = coefficients_.at<lookup>(pairs, form_);
      return hn::IfThenElseZero(pairs.r2 < c.cutoff2,
                                pair_term_from(form_, pairs.r2, pairs.inv_r2, c).force_over_r);
    }

    HWY_INLINE LaneSums round(real force_over_r, const Pairs& pairs) const {
      real magnitudes = hn::Abs(force_over_r);
      if (potential == POTENTIAL_CHARGED) {
        const Screening* screening = coefficients_.screening(form_);
        magnitudes =
            magnitudes * narrow_weight(screening, hn::Min(pairs.r2, R(screening->cutoff2)));
      }
      return {{round_to_i32(force_over_r * pairs.d.x), round_to_i32(force_over_r * pairs.d.y),
               round_to_i32(force_over_r * pairs.d.z)},
              magnitudes};
    }

   private:
    CoefficientTable coefficients_;
    PairForm form_;
  };
};

/* An atom's first sum is its density. Among several species, the second takes the other atom's,
   whose function begins at the row's first coefficient of truncation. */
template <Lookup lookup>
class DensityTerms {
 public:
  using Context = const PairContext;
  static constexpr bool alike = lookup == Lookup::none;
  static constexpr Share share = alike ? Share::same : Share::first_two_swapped;
  static constexpr bool with_sites = true;

  struct Value {
    real arriving, leaving;
  };

  HWY_INLINE explicit DensityTerms(Context& context) : coefficients_(context.coefficients) {}

  HWY_INLINE Value evaluate(const Pairs& pairs) const {
    PairCoefficients c = coefficients_.at<lookup>(pairs, {POTENTIAL_DENSITY});
    const Mask inside = pairs.r2 < c.cutoff2;
    return {hn::IfThenElseZero(inside, electron_density(pairs.r2, c, c.potential[2])),
            alike ? R(0.0f)
                  : hn::IfThenElseZero(inside, electron_density(pairs.r2, c, c.truncation[0]))};
  }

  HWY_INLINE LaneSums round(const Value& value, const Pairs& /*pairs*/) const {
    return {{round_to_i32(value.arriving), alike ? every_lane(0u) : round_to_i32(value.leaving),
             every_lane(0u)},
            hn::Abs(value.arriving) + hn::Abs(value.leaving)};
  }

 private:
  CoefficientTable coefficients_;
};

template <Geometry geometry, template <Lookup> class Terms>
HWY_INLINE auto walk_for(PairForm form) {
  const Lookup lookup = lookup_for(form);
  return lookup == Lookup::none      ? walk_row<geometry, Terms<Lookup::none>>
         : lookup == Lookup::shuffle ? walk_row<geometry, Terms<Lookup::shuffle>>
                                     : walk_row<geometry, Terms<Lookup::gather>>;
}

FUNCTION bool is_plain(PairForm form) {
  return form.truncation == TRUNCATION_NONE || form.truncation == TRUNCATION_SHIFT;
}

/* Lennard-Jones and all the others are compiled apart. Charges have a kernel of their own. */
template <u32 potential>
static void pair_forces(WorkItem work, CLUSTER_PAIRS_PARAMETERS) {
  const PairForm form = pass.form;
  auto careful = walk_for<Geometry::any, Forces<potential, false>::template Terms>(form);
  auto usual = careful;
  if constexpr (potential == POTENTIAL_LENNARD_JONES) {
    usual = !is_plain(form)
                ? walk_for<Geometry::tilted, Forces<potential, false>::template Terms>(form)
            : form.tilted
                ? walk_for<Geometry::tilted, Forces<potential, true>::template Terms>(form)
                : walk_for<Geometry::orthogonal, Forces<potential, true>::template Terms>(form);
  } else if (form.potential == POTENTIAL_DENSITY) {
    usual = walk_for<Geometry::tilted, DensityTerms>(form);
    careful = walk_for<Geometry::any, DensityTerms>(form);
  } else if (form.potential == POTENTIAL_EMBEDDED) {
    usual = walk_for<Geometry::tilted, Forces<POTENTIAL_EMBEDDED, true>::Terms>(form);
  } else if (form.potential == POTENTIAL_TABLE && is_plain(form)) {
    usual = walk_for<Geometry::tilted, Forces<POTENTIAL_TABLE, true>::Terms>(form);
  }
  const PairContext context = {CoefficientTable(table, form), form};
  walk_part(work, CLUSTER_PAIRS_ARGUMENTS, usual, careful, context);
}
