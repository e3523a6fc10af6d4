/* Forces from a potential of bonds, with a thread for each atom. The program is specialised by
   BOND_FORM, the members of a ThreeBodyForm, and by BOND_ROOM, its last. */

#include "forces/three_body/bonds.h"

/* So many bonds, as in a covalent solid, stay in registers. */
#define FEW_BONDS 4u

FUNCTION void forces_of_bonds(THREE_BODY_PARAMETERS, u32 slot, const u32* neighbors, u32 count,
                              u32 places, u64* keys, Bond* bonds) {
  const Position self = positions[slot];
  sort_bonds(fine_positions, slot, neighbors, count, places, keys);
  UNROLLED
  for (u32 n = 0u; n < places; ++n) {
    const Position other = positions[(u32)keys[n]];
    bonds[n] = bond_along(separation(replicas[REPLICA].box, 1u, other, self),
                          element_of(form, rules, other));
  }
  const Triplets own =
      triplets_for(element_of(form, rules, self), form.elements, triplets, first_triplet);
  const BondTotals totals = evaluate_bonds(form.potential, pass.actions, bonds, places, &own);

  WideSum sum = empty_wide_sum();
  if (SUMS_HEAT_FLUX(pass.actions)) {
    for (u32 n = 0u; n < count; ++n)
      carry_heat(&sum, separation(replicas[REPLICA].box, 1u, positions[(u32)keys[n]], self),
                 bonds[n].gradient, velocities[slot], velocities[(u32)keys[n]]);
    finalize_heat_flux(replicas, stripes, pass, REPLICA, slot, sum);
    return;
  }
  UNROLLED
  for (u32 n = 0u; n < places; ++n) {
    if (n < count)
      add_force(scattered + (u32)keys[n], take_gradient(&sum, bonds[n].gradient, pass.actions));
  }
  finalize_totals(BOND_TOTALS_ARGUMENTS, REPLICA, slot, sum, totals);
}

STARTS_EARLY(three_body_forces)
KERNEL void three_body_forces(THREE_BODY_PARAMETERS) {
  await_earlier_launches();
  const ThreeBodyForm specialized = {BOND_FORM};
  form = specialized;
  const u32 atom = pass.part.first_atom + ITEM;
  if (ITEM >= pass.part.rows || atom >= replicas[REPLICA].atoms) return;
  const u32 slot = replicas[REPLICA].first_slot + atom;

  u32 neighbors[BOND_ROOM];
  const u32 count = find_bonds(THREE_BODY_ARGUMENTS, REPLICA, atom, neighbors);
  if (count <= FEW_BONDS) {
    u64 keys[FEW_BONDS];
    Bond bonds[FEW_BONDS];
    forces_of_bonds(THREE_BODY_ARGUMENTS, slot, neighbors, count, FEW_BONDS, keys, bonds);
  } else {
    u64 keys[BOND_ROOM];
    Bond bonds[BOND_ROOM];
    forces_of_bonds(THREE_BODY_ARGUMENTS, slot, neighbors, count, count, keys, bonds);
  }
}
