/* The paths of Frenkel and Ladd and of reversible scaling, as in Freitas, Asta and de Koning,
   Comput. Mater. Sci. 112, 333 (2016). The forces are lambda times the potential's, plus 1 - lambda
   times those of springs. The springs' sites follow the mean of all displacements, which has the
   same effect as holding the centre still. */

// clang-format off
#include "forces/named/layout.h"
#include "forces/named/access.h"
#include "forces/switching/layout.h"
// clang-format on

FUNCTION Unwrapped displacement_of(Position position, Image image, Unwrapped site) {
  const Unwrapped place = unwrapped_from(position, image);
  const Unwrapped d = {place.x - site.x, place.y - site.y, place.z - site.z};
  return d;
}

KERNEL void sum_displacements(WORK_ITEM SWITCH_PARAMETERS) {
  GLOBAL const Replica* replica = replicas + REPLICA;
  Force sum = {0, 0, 0};
  for (u32 atom = ITEM * SUMMED_ATOMS; atom < (ITEM + 1u) * SUMMED_ATOMS && atom < replica->atoms;
       ++atom) {
    const u32 slot = replica->first_slot + atom;
    if (holds_a_ghost(replica, references, slot)) continue;
    const Unwrapped d = displacement_of(positions[slot], images[slot],
                                        sites[(u64)REPLICA * form.atoms + fine_positions[slot].id]);
    const Force own = {d.x, d.y, d.z};
    sum = force_sum(sum, own);
  }
  if ((sum.x | sum.y | sum.z) != 0) add_force((GLOBAL Force*)(drifts + REPLICA), sum);
}

KERNEL void switch_forces(WORK_ITEM SWITCH_PARAMETERS) {
  GLOBAL Replica* replica = replicas + REPLICA;
  const SwitchReplica own = settings[REPLICA];
  const float progress =
      (float)(i64)(replica->first_step + pass.elapsed - form.first_step) * form.inverse_steps;
  const float lambda = fma(progress, own.to - own.from, own.from);
  if (ITEM == 0u && (pass.actions & TALLY) && replica->role != ROLE_OTHER)
    add_quantity(stripes, pass, REPLICA, SWITCH_LAMBDA, 0u, lambda * (1.0f / LAMBDA_QUANTUM));
  const u32 slot = replica->first_slot + ITEM;
  if (ITEM >= replica->atoms || holds_a_ghost(replica, references, slot)) return;
  Vector force = times(lambda, in_quanta(forces[slot]));
  if (own.k > 0.0f) {
    const Unwrapped sum = drifts[REPLICA];
    const Unwrapped mean = {sum.x / (i64)form.atoms, sum.y / (i64)form.atoms,
                            sum.z / (i64)form.atoms};
    const Vector d =
        way_between(replica->box, mean,
                    displacement_of(positions[slot], images[slot],
                                    sites[(u64)REPLICA * form.atoms + fine_positions[slot].id]));
    force = plus_times(force, (lambda - 1.0f) * own.k, d);
    if (pass.actions & TALLY)
      add_quantity(stripes, pass, REPLICA, SWITCH_SPRINGS, slot,
                   0.5f * own.k * norm2(d) * replica->energy_scale);
  }
  forces[slot] = checked_force(replica, pass, force, fine_positions[slot].id);
}
