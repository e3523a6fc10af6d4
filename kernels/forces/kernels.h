/* The kernels for forces that are the same on every device. */

/* Pair forces with 64-bit sums: for steps that need energy and virial, and for runs with no list.
 */
KERNEL void wide_pair_forces(WORK_ITEM PAIR_FORCES_PARAMETERS, TALLY_PARAMETERS) {
  const u32 atom = pass.part.first_atom + ITEM;
  if (ITEM >= pass.part.rows || atom >= replicas[REPLICA].atoms) return;
  const u32 slot = replicas[REPLICA].first_slot + atom;
  const bool tally = pass.actions & TALLY;
  const WideSum sum = wide_pair_sum(PAIR_FORCES_ARGUMENTS, REPLICA, atom, tally);
  finalize_sum(MOTION_ARGUMENTS, ENTRY_ARGUMENTS, REPLICA, slot, positions[slot], sum.force);
  if (tally)
    finalize_tally(TALLY_ARGUMENTS, pass, REPLICA, slot,
                   with_embedding(sum, ENTRY_ARGUMENTS, slot));
}

/* Follows three_body_forces, and leaves its sums zero for the next. */
STARTS_EARLY(finalize_scattered)
KERNEL void finalize_scattered(WORK_ITEM MOTION_PARAMETERS, OUT(Force, scattered), ForcePass pass) {
  await_earlier_launches();
  if (ITEM >= replicas[REPLICA].atoms) return;
  const u32 slot = replicas[REPLICA].first_slot + ITEM;
  fetch_ahead(references + slot);
  fetch_ahead(velocities + slot);
  fetch_ahead(fine_positions + slot);
  const Position self = positions[slot];
  const Force force = scattered[slot];
  const Force none = {0, 0, 0};
  scattered[slot] = none;
  apply_force(MOTION_ARGUMENTS, pass, REPLICA, slot, self, force);
}

STARTS_EARLY(clear_forces)
KERNEL void clear_forces(WORK_ITEM MOTION_PARAMETERS, ForcePass pass, OUT(float, energies)) {
  await_earlier_launches();
  if (ITEM >= replicas[REPLICA].atoms) return;
  const u32 slot = replicas[REPLICA].first_slot + ITEM;
  clear_force(MOTION_ARGUMENTS, pass, energies, REPLICA, slot, positions[slot]);
}

/* Gives each atom the energy that a half list has left in its two words, and leaves those zero. */
KERNEL void finalize_energy_shares(WORK_ITEM IN(Replica, replicas), OUT(i64, shares),
                                   ForcePass pass, OUT(float, energies)) {
  if (ITEM >= replicas[REPLICA].atoms) return;
  const u64 slot = replicas[REPLICA].first_slot + ITEM;
  const LongSum sum = {shares[2u * slot], shares[2u * slot + 1u]};
  shares[2u * slot] = shares[2u * slot + 1u] = 0;
  store_share(energies + slot, pass, sum);
}

/* Takes a ramped entry's table for one step from those of the batch. */
KERNEL void take_table(WORK_ITEM IN(PairRow, tables), u32 first, u32 count, OUT(PairRow, table)) {
  if (ITEM < count) table[ITEM] = tables[first + ITEM];
}
