/* Pair forces with 64-bit sums: for steps that need energy and virial, and for runs with no list.
   `energies` gets each atom's sum over its pairs, in quanta. */
KERNEL void wide_pair_forces(WORK_ITEM PAIR_FORCES_PARAMETERS, GLOBAL i64* stripes,
                             GLOBAL float* energies) {
  const u32 atom = pass.part.first_atom + ITEM;
  if (ITEM >= pass.part.rows || atom >= replicas[REPLICA].atoms) return;
  const bool tally = pass.actions & TALLY;
  const WideSum sum = wide_pair_sum(PAIR_FORCES_ARGUMENTS, REPLICA, atom, tally);
  deliver_force(PAIR_FORCES_ARGUMENTS, REPLICA, atom, sum.force);
  if (!tally) return;

  const u32 totals = REPLICA * pass.total_count;
  add_to_total(stripes, totals + TOTAL_ENERGY + pass.entry, atom, sum.energy);
  add_to_tensor(stripes, totals + TOTAL_VIRIAL, atom, sum.virial);

  /* Balanced words, so that a small negative energy is no difference of two large floats. */
  const i64 low = (i32)(u32)sum.energy.low;
  const i64 high = sum.energy.high + ((sum.energy.low - low) >> 32);
  const float energy = fma((float)high, 0x1p32f, (float)low);
  const u32 slot = replicas[REPLICA].first_slot + atom;
  energies[slot] = pass.actions & ADD_FORCE ? energies[slot] + energy : energy;
}
