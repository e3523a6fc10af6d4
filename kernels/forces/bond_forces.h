/* What becomes of the gradient of an atom's energy by a neighbour. It is rounded to whole quanta,
   taken from the neighbour's force and added to the atom's own, so the forces sum to zero. Both go
   to `scattered`, which finalize_scattered then reads. */

/* Returns the force on the neighbour. */
FUNCTION Force take_gradient(WideSum* sum, Vector gradient, u32 actions) {
  Force push = {0, 0, 0};
  if (within_force_limit(gradient, actions)) {
    const Vector downhill = {-gradient.x, -gradient.y, -gradient.z};
    push = rounded_force(downhill);
  } else {
    sum->out_of_range = 1u;
  }
  sum->force = force_sum(sum->force, negated_force(push));
  return push;
}

#include "forces/heat_flux/bonds.h"

#define BOND_TOTALS_PARAMETERS                                                         \
  GLOBAL Replica *replicas, IN(FinePosition, fine_positions), GLOBAL Force *scattered, \
      ForcePass pass, TALLY_PARAMETERS
#define BOND_TOTALS_ARGUMENTS replicas, fine_positions, scattered, pass, TALLY_ARGUMENTS

/* Follows take_gradient for each of the atom's bonds. */
FUNCTION void finalize_totals(BOND_TOTALS_PARAMETERS, u32 replica_number, u32 slot, WideSum sum,
                              BondTotals totals) {
  GLOBAL Replica* replica = replicas + replica_number;
  add_force(scattered + slot, sum.force);
  sum.capped = totals.capped > 0.0f;
  check_range(replica, sum, fine_positions + slot, pass.elapsed);
  if (!(pass.actions & TALLY)) return;

  const float scale = 2.0f * replica->energy_scale;
  sum.energy = plus_term(sum.energy, scale * totals.energy);
  sum.virial.xx = plus_term(sum.virial.xx, scale * totals.diagonal.x);
  sum.virial.yy = plus_term(sum.virial.yy, scale * totals.diagonal.y);
  sum.virial.zz = plus_term(sum.virial.zz, scale * totals.diagonal.z);
  sum.virial.xy = plus_term(sum.virial.xy, scale * totals.shears.x);
  sum.virial.xz = plus_term(sum.virial.xz, scale * totals.shears.y);
  sum.virial.yz = plus_term(sum.virial.yz, scale * totals.shears.z);
  finalize_tally(TALLY_ARGUMENTS, pass, replica_number, slot, sum);
}
