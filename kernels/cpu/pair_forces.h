/* Pair forces over the list of cluster pairs. One launch sums them, and a second delivers them. A
   term's negative rounds to the negative of its integer, so the other atom of a pair gets just what
   it would have computed. */

struct PairContext {
  CoefficientTable coefficients;
  PairForm form;
};

/* The sums are those of a NarrowSum. `plain` stands for the common case of a potential whose force
   is not changed by its truncation. Other forms are decided in the loop, by branches that never
   change. */
template <Lookup lookup, bool plain>
class ForceTerms {
 public:
  using Context = const PairContext;
  static constexpr bool opposite = true;

  HWY_INLINE explicit ForceTerms(Context& context)
      : coefficients_(context.coefficients), form_(context.form) {
    if (plain) form_.truncation = TRUNCATION_NONE;
  }

  HWY_INLINE real evaluate(const Pairs& pairs) const {
    PairCoefficients c = coefficients_.at<lookup>(pairs.table_row);
    return hn::IfThenElseZero(pairs.r2 < c.cutoff2,
                              pair_term_from(form_, pairs.r2, pairs.inv_r2, c).force_over_r);
  }

  HWY_INLINE LaneSums round(real force_over_r, const Pairs& pairs) const {
    return {{round_to_i32(force_over_r * pairs.d.x), round_to_i32(force_over_r * pairs.d.y),
             round_to_i32(force_over_r * pairs.d.z)},
            hn::Abs(force_over_r)};
  }

 private:
  CoefficientTable coefficients_;
  PairForm form_;
};

template <Geometry geometry, bool plain>
HWY_INLINE RowWalk<const PairContext> force_walk(PairForm form) {
  const Lookup lookup = lookup_for(form);
  return lookup == Lookup::none      ? walk_row<geometry, ForceTerms<Lookup::none, plain>>
         : lookup == Lookup::shuffle ? walk_row<geometry, ForceTerms<Lookup::shuffle, plain>>
                                     : walk_row<geometry, ForceTerms<Lookup::gather, plain>>;
}

static void pair_forces(WorkItem work, CLUSTER_PAIRS_PARAMETERS) {
  const PairForm form = pass.form;
  const bool plain = form.truncation == TRUNCATION_NONE || form.truncation == TRUNCATION_SHIFT;
  const auto usual = !plain        ? force_walk<Geometry::tilted, false>(form)
                     : form.tilted ? force_walk<Geometry::tilted, true>(form)
                                   : force_walk<Geometry::orthogonal, true>(form);
  const PairContext context = {CoefficientTable(table, form), form};
  walk_part(work, CLUSTER_PAIRS_ARGUMENTS, usual, force_walk<Geometry::any, false>(form), context);
}

/* A copy lacks some of its pairs, so its sums mean nothing. */
HWY_NOINLINE static void deliver_one(CLUSTER_PAIRS_PARAMETERS, u32 replica, u32 atom,
                                     const BlockSums& block) {
  const u32 slot = replicas[replica].first_slot + atom;
  const u32 n = atom % block_atoms;
  Force force = {block.words[0][n], block.words[1][n], block.words[2][n]};
  if (scalar::is_copy(velocities[slot])) {
    force = {};
  } else if (!scalar::narrow_sum_is_exact(pass, block.magnitudes[n])) {
    force = wide_sum_over_cells<false>(CLUSTER_PAIRS_ARGUMENTS, replica, slot).force;
  }
  scalar::apply_force(MOTION_ARGUMENTS, pass, replica, slot, positions[slot], force);
}

/* The ordinary case, for a whole vector of atoms. */
FUNCTION bool try_deliver(MOTION_PARAMETERS, PairPass pass, u32 replica, u32 atom,
                          const BlockSums& block) {
  const u32 slot = replicas[replica].first_slot + atom;
  const u32 n = atom % block_atoms;
  if (!all_of(hn::Load(Reals(), block.magnitudes + n) < R(pass.narrow_bound))) return false;
  const auto word = [&](u32 axis)
                        HWY_ATTR { return to_real(hn::Load(Integers(), block.words[axis] + n)); };
  VectorArray quanta;
  quanta.store({word(0), word(1), word(2)});
  Records own = load_records(positions + slot);
  if (!try_move_atoms(MOTION_ARGUMENTS, replica, slot, own, quanta, pass.elapsed)) return false;
  check_displacements(replicas[replica], own, positions + slot, anchors + slot, pass.elapsed);
  return true;
}

static void deliver_forces(WorkItem work, CLUSTER_PAIRS_PARAMETERS) {
  const u32 atoms = replicas[work.replica].atoms;
  const BlockRange range = collect_spills(work, atoms, parts, shape, sums, spills);
  const u32 end = std::min(atoms, range.end * block_atoms);
  for (u32 first = range.begin * block_atoms; first < end; first += lane_count) {
    const BlockSums& block = sums[u64{work.replica} * shape.blocks + first / block_atoms];
    if (pass.actions == BEGIN_STEP && first + lane_count <= end &&
        try_deliver(MOTION_ARGUMENTS, pass, work.replica, first, block))
      continue;
    for (u32 atom = first; atom < std::min(end, first + lane_count); ++atom)
      deliver_one(CLUSTER_PAIRS_ARGUMENTS, work.replica, atom, block);
  }
}
