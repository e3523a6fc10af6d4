/* The launches that follow a walk. They complete each atom's sums, and finalise them. */

/* The factor by which an atom's magnitudes may pass narrow_bound, given its largest sum of 32 bits.
   That sum s is right up to a multiple of 2^32, so the true one is s unless it is over 2^32 - |s|.
   A term that does not fit is converted to 2^31 or so, and then leaves s too large to pass. Long
   cutoffs of charges need this, since their terms nearly cancel. */
FUNCTION float narrow_leeway(Force sum) {
  return 2.0f - 0x1p-31f * static_cast<float>(
                               std::max({std::abs(sum.x), std::abs(sum.y), std::abs(sum.z)}));
}

/* A ghost lacks some of its pairs, and nothing reads its stored force. */
HWY_NOINLINE static void finalize_one(CLUSTER_PAIRS_PARAMETERS, u32 replica, u32 atom,
                                      const BlockSums& block) {
  const u32 slot = replicas[replica].first_slot + atom;
  const u32 n = atom % block_atoms;
  Force force = {block.words[0][n], block.words[1][n], block.words[2][n]};
  if (scalar::is_ghost(velocities[slot])) {
    force = {};
  } else if (!scalar::narrow_sum_is_exact(pass, block.magnitudes[n] / narrow_leeway(force))) {
    force = wide_sum_over_cells<false>(CLUSTER_PAIRS_ARGUMENTS, replica, slot).force;
  }
  scalar::finalize_sum(MOTION_ARGUMENTS, ENTRY_ARGUMENTS, replica, slot, positions[slot], force);
}

/* The ordinary case, for a whole vector of atoms: they move at once, or their forces are stored. */
FUNCTION bool try_finalize(MOTION_PARAMETERS, ForcePass pass, u32 replica, u32 atom,
                           const BlockSums& block) {
  const u32 slot = replicas[replica].first_slot + atom;
  const u32 n = atom % block_atoms;
  /* Their owners move them, and allow them no more of the skin than this list does. */
  if (replicas[replica].role != ROLE_ALONE && all_of(ghosts_among(load_records(velocities + slot))))
    return true;
  if (!all_of(hn::Load(Reals(), block.magnitudes + n) < R(pass.narrow_bound))) return false;
  Records own = load_records(positions + slot);
  if (pass.actions & BEGIN_STEP) {
    const auto word = [&](u32 axis)
                          HWY_ATTR { return to_real(hn::Load(Integers(), block.words[axis] + n)); };
    VectorArray quanta;
    quanta.store({word(0), word(1), word(2)});
    if (!try_move_atoms(MOTION_ARGUMENTS, replica, slot, own, quanta, pass.elapsed)) return false;
  } else {
    for (u32 k = 0; k < lane_count; ++k)
      forces[slot + k] = {block.words[0][n + k], block.words[1][n + k], block.words[2][n + k]};
  }
  check_displacements(replicas[replica], own, positions + slot, references + slot, pass.elapsed);
  return true;
}

/* Sums that have been to other ranks have their spills already. */
FUNCTION BlockRange completed_sums(WorkItem work, u32 atoms, const ClusterPart* parts,
                                   ClusterShape shape, BlockSums* sums, const BlockSums* spills) {
  return shape.once ? part_range(atoms, shape.parts, work.item)
                    : collect_spills(work, atoms, parts, shape, sums, spills);
}

static void finalize_forces(WorkItem work, CLUSTER_PAIRS_PARAMETERS) {
  const u32 atoms = replicas[work.replica].atoms;
  const BlockRange range = completed_sums(work, atoms, parts, shape, sums, spills);
  const u32 end = std::min(atoms, range.end * block_atoms);
  const u32 actions = pass.actions & ~WIDE_FORCES;
  const bool ordinary = actions == BEGIN_STEP || (actions == 0 && !SUMS_A_SCALAR(pass.form));
  for (u32 first = range.begin * block_atoms; first < end; first += lane_count) {
    const BlockSums& block = sums[u64{work.replica} * shape.blocks + first / block_atoms];
    if (ordinary && first + lane_count <= end &&
        try_finalize(MOTION_ARGUMENTS, pass, work.replica, first, block))
      continue;
    for (u32 atom = first; atom < std::min(end, first + lane_count); ++atom)
      finalize_one(CLUSTER_PAIRS_ARGUMENTS, work.replica, atom, block);
  }
}

/* A half list has no virial of each atom, so those take the slow way. */
static void finalize_energies(WorkItem work, CLUSTER_PAIRS_PARAMETERS) {
  const Replica& replica = replicas[work.replica];
  const BlockRange range = completed_sums(work, replica.atoms, parts, shape, sums, spills);
  const u32 end = std::min(replica.atoms, range.end * block_atoms);
  scalar::LongSum total = {};
  for (u32 atom = range.begin * block_atoms; atom < end; ++atom) {
    const BlockSums& block = sums[u64{work.replica} * shape.blocks + atom / block_atoms];
    const u32 n = atom % block_atoms;
    const u32 slot = replica.first_slot + atom;
    scalar::WideSum sum = {.energy =
                               plus({}, SplitTerm::joined(block.words[0][n], block.words[1][n]))};
    const bool stress = (pass.actions & TALLY_STRESS) != 0;
    if (scalar::is_ghost(velocities[slot])) {
      sum = {};
    } else if (stress || !(block.magnitudes[n] < SplitTerm::most_magnitudes &&
                           block.words[2][n] <= SplitTerm::most_terms)) {
      sum = wide_sum_over_cells<true>(CLUSTER_PAIRS_ARGUMENTS, work.replica, slot);
    }
    sum = scalar::with_embedding(sum, ENTRY_ARGUMENTS, slot);
    total = scalar::carried({total.high + sum.energy.high, total.low + sum.energy.low});
    scalar::store_share(energies + slot, pass, sum.energy);
    if (stress) scalar::store_virial(virials + slot, pass, sum.virial);
  }
  scalar::add_to_total(stripes, work.replica * pass.total_count + TOTAL_ENERGY + pass.entry,
                       work.item, total);
}
