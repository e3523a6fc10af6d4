/* Finding an atom's bonds. */

// clang-format off
#include "forces/three_body/styles.h"
#include "forces/bond_forces.h"
// clang-format on

FUNCTION float element_of(ThreeBodyForm form, GLOBAL const BondRule* rules, Position atom) {
  return form.elements == 1u ? 0.0f : (float)rules[atom.species & mask_for(form.species)].element;
}

/* How many of the bonds that were found count: none if they overflow or stop the run. */
FUNCTION u32 kept_bonds(THREE_BODY_PARAMETERS, u32 replica_number, u32 slot, u32 found) {
  if (found <= form.room) return found;
  GLOBAL Replica* replica = replicas + replica_number;
  if (found <= MOST_BONDS)
    return kept_length(replica, &replica->flags.most_bonds, found, form.room, pass.elapsed);
  WideSum sum = empty_wide_sum();
  sum.out_of_range = 1u;
  check_range(replica, sum, fine_positions + slot, pass.elapsed);
  return 0u;
}

/* Gives the slots of the bonded neighbours. Two atoms in one place stop the run. */
FUNCTION u32 find_bonds(THREE_BODY_PARAMETERS, u32 replica_number, u32 atom, u32* neighbors) {
  GLOBAL const Replica* replica = replicas + replica_number;
  const u32 slot = replica->first_slot + atom;
  const BoxMatrix box = replica->box;
  const Position self = positions[slot];
  const bool listed = !(pass.actions & ALL_PAIRS);
  GLOBAL const u32* row = list + (listed ? row_offset(pass.part, replica_number,
                                                      atom - pass.part.first_atom, LIST_SLICE)
                                         : 0u);
  const u32 length = listed ? lengths[slot] : replica->atoms;

  u32 found = 0u;
  /* Four loads at a time, so that their latencies overlap. */
  for (u32 first = 0u; first < length; first += 4u) {
    u32 slots[4];
    Position others[4];
    UNROLLED
    for (u32 k = 0u; k < 4u; ++k) {
      slots[k] = slot;
      if (first + k < length)
        slots[k] =
            listed ? row[entry_offset(first, LIST_SLICE) + k] : replica->first_slot + first + k;
      others[k] = positions[slots[k]];
    }
    UNROLLED
    for (u32 k = 0u; k < 4u; ++k) {
      const u32 mask = mask_for(form.species);
      const u32 rule = (self.species & mask) * form.species + (others[k].species & mask);
      const float r2 = norm2(separation(box, 1u, others[k], self));
      if (!(r2 < rules[rule].cutoff2) || slots[k] == slot || half_a_box_apart(self, others[k]))
        continue;
      if (found < form.room) neighbors[found] = slots[k];
      found = r2 > 0.0f ? found + 1u : MOST_BONDS + 1u;
    }
  }
  return kept_bonds(THREE_BODY_ARGUMENTS, replica_number, slot, found);
}

/* Gives keys with an id above a slot, in ascending order. The atom itself fills the places after
   its bonds. The comparisons do not depend on the keys, so a few places can be registers. */
FUNCTION void sort_bonds(GLOBAL const FinePosition* fine_positions, u32 slot, const u32* neighbors,
                         u32 count, u32 places, u64* keys) {
  UNROLLED
  for (u32 n = 0u; n < places; ++n) {
    u64 key = n < count ? (u64)fine_positions[neighbors[n]].id << 32 | neighbors[n]
                        : (u64)0xffffffffu << 32 | slot;
    UNROLLED
    for (u32 k = 0u; k < n; ++k) {
      const u64 earlier = keys[k];
      keys[k] = earlier < key ? earlier : key;
      key = earlier < key ? key : earlier;
    }
    keys[n] = key;
  }
}
