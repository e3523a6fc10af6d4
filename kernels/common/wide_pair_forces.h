/* Pair forces with 64-bit sums: for steps that need energy and virial, and for runs with no list.
 */
KERNEL void wide_pair_forces(WORK_ITEM PAIR_FORCES_PARAMETERS, TALLY_PARAMETERS) {
  const u32 atom = pass.part.first_atom + ITEM;
  if (ITEM >= pass.part.rows || atom >= replicas[REPLICA].atoms) return;
  const bool tally = pass.actions & TALLY;
  const WideSum sum = wide_pair_sum(PAIR_FORCES_ARGUMENTS, REPLICA, atom, tally);
  deliver_force(PAIR_FORCES_ARGUMENTS, REPLICA, atom, sum.force);
  if (tally)
    deliver_tally(stripes, energies, pass, REPLICA, replicas[REPLICA].first_slot + atom, sum);
}
