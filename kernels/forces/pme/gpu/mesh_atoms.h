/* Charges onto the mesh, and forces off it, an atom at a time. */

#define MESH_SPACE GLOBAL
#define MESH_WRAPS true
#define add_charge atomic_add_word
#include "forces/pme/stencil.h"

STARTS_EARLY(spread_charges)
KERNEL void spread_charges(SPREAD_PARAMETERS) {
  await_earlier_launches();
  const u32 atom = ITEM / SPLINE_ORDER;
  if (atom >= replicas[REPLICA].atoms) return;
  const u32 slot = replicas[REPLICA].first_slot + atom;
  if (holds_a_ghost(replicas + REPLICA, references, slot)) return;
  const Position self = positions[slot];
  spread_column((GLOBAL u32*)charges + (u64)REPLICA * mesh.points, stencil_at(self, mesh),
                charge_of(self, mesh.charge_bits) * mesh.charge_scale, ITEM % SPLINE_ORDER);
}

STARTS_EARLY(finish_coulomb)
KERNEL void finish_coulomb(COULOMB_PARAMETERS) {
  await_earlier_launches();
  pass = with_known_terms(pass);
  if (ITEM >= replicas[REPLICA].atoms) return;
  const u32 slot = replicas[REPLICA].first_slot + ITEM;
  if (holds_a_ghost(replicas + REPLICA, references, slot)) return;
  WideSum sum = empty_wide_sum();
  if (mesh.points > 0u) {
    const Stencil stencil = stencil_at(positions[slot], mesh);
    const Columns columns = gather_columns(potential + (u64)REPLICA * mesh.points, stencil);
    sum = mesh_share(replicas + REPLICA, inverse_box_of(replicas + REPLICA), mesh, positions[slot],
                     stencil.x, &columns);
  }
  finalize_coulomb(COULOMB_ARGUMENTS, REPLICA, slot, sum);
}
