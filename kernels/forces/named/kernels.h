/* The kernels that go before and after those of a force on named atoms. An item is such an atom. */

// clang-format off
#include "forces/named/layout.h"
#include "forces/named/access.h"
// clang-format on

/* Each rank gives the places of its own atoms, and zeros for the others. */
KERNEL void gather_named(WORK_ITEM NAMED_PARAMETERS) {
  if (ITEM >= named_count) return;
  const Unwrapped none = {0, 0, 0};
  const u32 slot = slots_by_id[named[ITEM]];
  gathered[ITEM] = owns(replicas, references, slots_by_id, named[ITEM])
                       ? unwrapped_from(positions[slot], images[slot])
                       : none;
}

/* Leaves nothing owed. */
KERNEL void deliver_named(WORK_ITEM NAMED_PARAMETERS) {
  if (ITEM >= named_count) return;
  GLOBAL Owed* own = owed + (u64)REPLICA * named_count + ITEM;
  const Force force = own->force, none = {0, 0, 0};
  TallyParts parts;
  own->force = none;
  for (u32 part = 0u; part < TALLY_PARTS; ++part) {
    parts.at[part] = (float)own->shares[part];
    own->shares[part] = 0;
  }
  if (!owns(replicas + REPLICA, references, slots_by_id, named[ITEM])) return;
  const u32 slot = slot_of_named(NAMED_ARGUMENTS, REPLICA, ITEM);
  forces[slot] = force_sum(forces[slot], force);
  if (pass.actions & TALLY_SHARES) add_shares(TALLY_ARGUMENTS, pass.actions, slot, parts, 1.0f);
}
