/* The kernels of alchemy.

   The energy of the mesh is (1 - lambda) E(q_A) + lambda E(q_B). It is quadratic in the charges, so
   that is E(q) + lambda (1 - lambda) E(q_B - q_A), where q are the mixed charges. Those join the
   others on the usual mesh, and a second mesh has only the differences. */

#define MESH_SPACE GLOBAL
#define MESH_WRAPS true
#define add_charge atomic_add_word

// clang-format off
#include "forces/pme/stencil.h"
#include "forces/bonded/layout.h"
#include "forces/bonded/formulas.h"
#include "forces/bonded/chain.h"
#include "forces/named/layout.h"
#include "forces/named/access.h"
#include "forces/alchemy/layout.h"
#include "forces/alchemy/soft_core.h"
#include "forces/alchemy/pairs.h"
#include "forces/alchemy/terms.h"
// clang-format on

/* A step that tallies only for a barostat gives no sample. */
FUNCTION bool compares_windows(ForcePass pass) {
  return (pass.actions & (TALLY | TALLY_DIAGONAL)) == TALLY;
}

/* The quantities are the slopes in the own window and the energy in each, and then maybe the slopes
   in each. */
FUNCTION void add_window_quantities(ALCHEMY_PARAMETERS, u32 replica_number, u32 window, u32 stripe,
                                    const float* quantities) {
  const u32 slopes = WINDOW_QUANTITIES - 1u;
  add_quantity(stripes, pass, replica_number, slopes + window, stripe, quantities[WINDOW_ENERGY]);
  for (u32 n = 0u; n < slopes; ++n) {
    if (window == own_windows[replica_number])
      add_quantity(stripes, pass, replica_number, n, stripe, quantities[SLOPE_COUL + n]);
    if (form.every_slope)
      add_quantity(stripes, pass, replica_number, slopes + form.windows + slopes * window + n,
                   stripe, quantities[SLOPE_COUL + n]);
  }
}

/* The items are the terms, and then `atom_items` for each of the `parts` of the atoms' pairs. */
STARTS_EARLY(perturbed_forces)
KERNEL void perturbed_forces(WORK_ITEM ALCHEMY_PARAMETERS, u32 atom_items, u32 parts) {
  begin_adding(pass);
  let_next_launch_start();
  GLOBAL const Replica* replica = replicas + REPLICA;
  const u32 atom = (ITEM - form.terms) % atom_items, part = (ITEM - form.terms) / atom_items;
  if (ITEM < form.terms) {
    if (replica->role != ROLE_OTHER) add_term_forces(ALCHEMY_ARGUMENTS, REPLICA, ITEM);
  } else if (part < parts && atom < replica->atoms &&
             !holds_a_ghost(replica, references, replica->first_slot + atom)) {
    add_pair_forces(ALCHEMY_ARGUMENTS, REPLICA, replica->first_slot + atom, part, parts);
  }
  end_adding();
}

/* Each window has `items`: the tail, the terms, and then the atoms. */
KERNEL void compare_windows(WORK_ITEM ALCHEMY_PARAMETERS, u32 items) {
  GLOBAL const Replica* replica = replicas + REPLICA;
  const u32 window = ITEM / items, item = ITEM % items, atom = item - 1u - form.terms;
  if (window >= form.windows) return;
  float quantities[WINDOW_QUANTITIES] = {0.0f, 0.0f, 0.0f, 0.0f};
  if (item > form.terms) {
    if (atom >= replica->atoms || holds_a_ghost(replica, references, replica->first_slot + atom))
      return;
    compare_pairs(ALCHEMY_ARGUMENTS, REPLICA, replica->first_slot + atom, window, quantities);
  } else if (replica->role == ROLE_OTHER) {
    return;
  } else if (item > 0u) {
    compare_term(ALCHEMY_ARGUMENTS, REPLICA, item - 1u, window, quantities);
  } else {
    const BoxMatrix box = box_of(replica);
    quantities[SLOPE_VDW] = (form.tails[1] - form.tails[0]) * reciprocal(box.xx * box.yy * box.zz);
    quantities[WINDOW_ENERGY] =
        (windows[window].vdw - windows[own_windows[REPLICA]].vdw) * quantities[SLOPE_VDW];
  }
  add_window_quantities(ALCHEMY_ARGUMENTS, REPLICA, window, item, quantities);
}

/* Each perturbed atom has an item for each of its points along x, on each mesh. The second mesh is
   solved with `shadows` for the replicas, which weigh its virial. Only the first `seconds` replicas
   use it. */
STARTS_EARLY(spread_perturbed)
KERNEL void spread_perturbed(WORK_ITEM ALCHEMY_PARAMETERS, GLOBAL i32* charges,
                             GLOBAL i32* differences, GLOBAL Replica* shadows, u32 seconds) {
  await_earlier_launches();
  GLOBAL const Replica* replica = replicas + REPLICA;
  const float lambda = windows[own_windows[REPLICA]].coul;
  if (ITEM == 0u) {
    shadows[REPLICA].box = replica->box;
    shadows[REPLICA].energy_scale = lambda * (1.0f - lambda) * replica->energy_scale;
  }
  const u32 number = ITEM / SPLINE_ORDER % form.atoms, second = ITEM / SPLINE_ORDER / form.atoms;
  const PerturbedAtom atom = atoms[number];
  if (second > (u32)(REPLICA < seconds) || !owns(replica, references, slots_by_id, atom.id)) return;
  const float charge = second ? atom.charges[1] - atom.charges[0]
                              : mixed_value(atom.charges[0], atom.charges[1], lambda);
  if (charge == 0.0f) return;
  spread_column((GLOBAL u32*)(second ? differences : charges) + (u64)REPLICA * mesh.points,
                stencil_at(positions[slot_of_named(NAMED_ARGUMENTS, REPLICA, atom.name)], mesh),
                charge * mesh.charge_scale, ITEM % SPLINE_ORDER);
}

FUNCTION MeshPotential potential_on(GLOBAL const Replica* replica, GLOBAL const float* potential,
                                    MeshShape mesh, Position self) {
  const Stencil stencil = stencil_at(self, mesh);
  const Columns columns = gather_columns(potential, stencil);
  return potential_from(inverse_box_of(replica), mesh, stencil.x, &columns);
}

/* An item gives a perturbed atom its share of one mesh. With the first goes its energy with itself.
 */
STARTS_EARLY(finish_perturbed)
KERNEL void finish_perturbed(WORK_ITEM ALCHEMY_PARAMETERS, IN(float, potential),
                             IN(float, second_potential), u32 meshed, u32 seconds) {
  await_earlier_launches();
  GLOBAL Replica* replica = replicas + REPLICA;
  const u32 second = ITEM / form.atoms;
  const PerturbedAtom atom = atoms[ITEM % form.atoms];
  if (second > (u32)(REPLICA < seconds) || !owns(replica, references, slots_by_id, atom.id)) return;
  const u32 slot = slot_of_named(NAMED_ARGUMENTS, REPLICA, atom.name);
  const float lambda = windows[own_windows[REPLICA]].coul, a = atom.charges[0], b = atom.charges[1];
  const float charge = second ? lambda * (1.0f - lambda) * (b - a) : mixed_value(a, b, lambda);
  if (charge == 0.0f && !(pass.actions & TALLY)) return;
  const MeshPotential none = {0.0f, {0.0f, 0.0f, 0.0f}};
  const MeshPotential own =
      meshed ? potential_on(replica,
                            (second ? second_potential : potential) + (u64)REPLICA * mesh.points,
                            mesh, positions[slot])
             : none;
  add_force(forces + slot, checked_force(replica, pass, times(-charge, own.gradient), atom.id));
  if (!(pass.actions & TALLY)) return;
  const float self = second ? 0.0f : screened_part(pass.form, screening, 0.0f, 0.0f).energy;
  const TallyParts parts =
      parts_with_energy(0.5f * fnma(mixed_value(a * a, b * b, lambda), self, charge * own.value));
  add_parts_to_totals(NAMED_ARGUMENTS, REPLICA, ITEM, parts);
  share_with_named(NAMED_ARGUMENTS, REPLICA, atom.name, parts, 1.0f);
  if (!compares_windows(pass)) return;
  const float slope =
      (b - a) * fnma(0.5f * (a + b), self, (second ? 0.5f - lambda : 1.0f) * own.value);
  for (u32 window = 0u; window < form.windows; ++window) {
    const float quantities[WINDOW_QUANTITIES] = {(windows[window].coul - lambda) * slope, slope,
                                                 0.0f, 0.0f};
    add_window_quantities(ALCHEMY_ARGUMENTS, REPLICA, window, ITEM, quantities);
  }
}
