/* Forces from a potential of bonds. An atom's energy has a gradient by each neighbour. That is
   rounded to whole quanta, taken from the neighbour's force and added to the atom's own, so the
   forces sum to zero. The program is specialised by BOND_FORM, the members of a BondForm, and by
   BOND_ROOM, its last. */

// clang-format off
#include "physics/bond.h"
#include "physics/stillinger_weber.h"
#include "physics/tersoff.h"
// clang-format on

/* Gives each bonded neighbour's id and slot, in ascending order. It goes on counting when there is
   no more room. */
FUNCTION u32 find_bonds(BOND_FORCES_PARAMETERS, u32 replica_number, u32 atom, u64* neighbors) {
  GLOBAL const Replica* replica = replicas + replica_number;
  const u32 slot = replica->first_slot + atom;
  const Triangle box = replica->box;
  const Position self = positions[slot];
  const bool listed = !(pass.actions & ALL_PAIRS);
  GLOBAL const u32* row = list + (listed ? row_offset(pass.part, replica_number,
                                                      atom - pass.part.first_atom, LIST_SLICE)
                                         : 0u);
  const u32 length = listed ? lengths[slot] : replica->atoms;

  u32 count = 0u;
  for (u32 entry = 0u; entry < length; ++entry) {
    const u32 neighbor =
        listed ? row[entry_offset(entry, LIST_SLICE)] : replica->first_slot + entry;
    const Position other = positions[neighbor];
    const u32 rule =
        bond_form.species == 1u ? 0u : self.species * bond_form.species + other.species;
    if (!(norm2(separation(box, 1u, other, self)) < rules[rule].cutoff2) || neighbor == slot ||
        half_a_box_apart(self, other))
      continue;
    if (count < bond_form.room) neighbors[count] = neighbor;
    ++count;
  }
  for (u32 n = 0u; n < count && count <= bond_form.room; ++n) {
    const u64 key = (u64)fine_positions[neighbors[n]].id << 32 | neighbors[n];
    u32 place = n;
    for (; place > 0u && neighbors[place - 1u] > key; --place)
      neighbors[place] = neighbors[place - 1u];
    neighbors[place] = key;
  }
  return count;
}

FUNCTION void add_force(GLOBAL Force* sum, Force force) {
  accumulate(&sum->x, force.x);
  accumulate(&sum->y, force.y);
  accumulate(&sum->z, force.z);
}

/* Cuts a gradient down to FORCE_CAP in each component, if it is a number. */
FUNCTION bool cap_gradient(Vector* gradient) {
  float most = magnitude(gradient->x);
  most = choose(magnitude(gradient->y) > most, magnitude(gradient->y), most);
  most = choose(magnitude(gradient->z) > most, magnitude(gradient->z), most);
  if (!(most > FORCE_CAP && most < 0x1p100f)) return false;
  const Vector none = {0.0f, 0.0f, 0.0f};
  *gradient = plus_scaled(none, FORCE_CAP * reciprocal(most), *gradient);
  return true;
}

/* The sum over the bonds of r f. It is symmetric, since turning them all changes no energy. */
FUNCTION TensorSum virial_of_bonds(const Bond* bonds, u32 count, float scale) {
  TensorSum sum = empty_tensor();
  for (u32 n = 0u; n < count; ++n) {
    const Vector u = bonds[n].unit;
    const Vector g = bonds[n].gradient;
    const float weight = -scale * bonds[n].length;
    sum.xx = plus_term(sum.xx, weight * u.x * g.x);
    sum.yy = plus_term(sum.yy, weight * u.y * g.y);
    sum.zz = plus_term(sum.zz, weight * u.z * g.z);
    sum.xy = plus_term(sum.xy, weight * u.x * g.y);
    sum.xz = plus_term(sum.xz, weight * u.x * g.z);
    sum.yz = plus_term(sum.yz, weight * u.y * g.z);
  }
  return sum;
}

STARTS_EARLY(bond_forces)
KERNEL void bond_forces(WORK_ITEM BOND_FORCES_PARAMETERS) {
  await_earlier_launches();
  const BondForm form = {BOND_FORM};
  GLOBAL Replica* replica = replicas + REPLICA;
  const u32 atom = pass.part.first_atom + ITEM;
  if (ITEM >= pass.part.rows || atom >= replica->atoms) return;
  const u32 slot = replica->first_slot + atom;

  u64 neighbors[BOND_ROOM];
  u32 count = find_bonds(replicas, positions, fine_positions, list, lengths, rules, triplets,
                         scattered, form, pass, TALLY_ARGUMENTS, REPLICA, atom, neighbors);
  if (count > form.room) {
    atomic_lower(&replica->flags.full_at, pass.elapsed);
    atomic_raise(&replica->flags.most_bonds, count);
    count = 0u;
  }

  WideSum sum = empty_wide_sum();
  const Position self = positions[slot];
  Bond bonds[BOND_ROOM];
  for (u32 n = 0u; n < count; ++n) {
    const Position other = positions[(u32)neighbors[n]];
    const Vector d = separation(replica->box, 1u, other, self);
    const float r2 = norm2(d);
    if (r2 == 0.0f) sum.out_of_range = 1u;
    const float length = square_root(apart(r2));
    const float inverse = reciprocal(length);
    const Bond bond = {{d.x * inverse, d.y * inverse, d.z * inverse},
                       length,
                       inverse,
                       form.elements == 1u ? 0u : rules[other.species].element,
                       {0.0f, 0.0f, 0.0f},
                       0.0f,
                       0.0f};
    bonds[n] = bond;
  }

  const u32 element = form.elements == 1u ? 0u : rules[self.species].element;
  GLOBAL const Triplet* own = triplets + element * form.elements * form.elements;
  const float energy = form.potential == POTENTIAL_TERSOFF
                           ? tersoff(bonds, count, own, form.elements)
                           : stillinger_weber(bonds, count, own, form.elements);

  for (u32 n = 0u; n < count; ++n) {
    if (pass.actions & CAP_FORCES && cap_gradient(&bonds[n].gradient)) sum.capped = 1u;
    if (!within_force_limit(bonds[n].gradient)) {
      sum.out_of_range = 1u;
      continue;
    }
    const Force pull = rounded_force(bonds[n].gradient);
    const Force push = {-pull.x, -pull.y, -pull.z};
    add_force(scattered + (u32)neighbors[n], push);
    sum.force = force_sum(sum.force, pull);
  }
  if (count > 0u) add_force(scattered + slot, sum.force);
  check_range(replica, sum, fine_positions + slot, pass.elapsed);

  if (pass.actions & TALLY) {
    sum.energy = plus_term(sum.energy, 2.0f * replica->energy_scale * energy);
    sum.virial = virial_of_bonds(bonds, count, 2.0f * replica->energy_scale);
    deliver_tally(TALLY_ARGUMENTS, pass, REPLICA, slot, sum);
  }
}
