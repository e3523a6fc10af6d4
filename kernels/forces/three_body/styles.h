/* The choice among the potentials of bonds, and what follows any of them. */

// clang-format off
#include "forces/bond_totals.h"
#include "forces/three_body/bond.h"
#include "forces/three_body/stillinger_weber.h"
#include "forces/three_body/tersoff.h"
// clang-format on

/* Each formula also leaves every bond its gradient. */
FUNCTION real energy_of_bonds(u32 potential, Bond* bonds, u32 count, const Triplets* triplets) {
  switch ((enum ThreeBodyPotentialKind)potential) {
    case THREE_BODY_STILLINGER_WEBER:
      return stillinger_weber(bonds, count, triplets);
    case THREE_BODY_TERSOFF:
      return tersoff(THREE_BODY_TERSOFF, bonds, count, triplets);
    case THREE_BODY_TERSOFF_ZBL:
      return tersoff(THREE_BODY_TERSOFF_ZBL, bonds, count, triplets);
    case THREE_BODY_TERSOFF_MOD:
      return tersoff(THREE_BODY_TERSOFF_MOD, bonds, count, triplets);
  }

  return R(0.0f);
}

FUNCTION BondTotals evaluate_bonds(u32 potential, u32 actions, Bond* bonds, u32 count,
                                   const Triplets* triplets) {
  BondTotals totals = no_bond_totals();
  totals.energy = energy_of_bonds(potential, bonds, count, triplets);
  if (actions & CAP_FORCES) {
    UNROLLED
    for (u32 n = 0u; n < count; ++n) cap_gradient(&bonds[n].gradient, &totals);
  }
  if (actions & TALLY) {
    UNROLLED
    for (u32 n = 0u; n < count; ++n)
      add_to_virial(times(bonds[n].length, bonds[n].unit), bonds[n].gradient, &totals);
  }
  return totals;
}
