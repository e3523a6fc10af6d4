/* Two atoms of each replica trade their places. `traders` has their ids, or NEVER. Between the two
   launches, the ranks add up the places, of which each has noted only those of its own atoms. */

#define PLACE_WORDS 9u

#define TRADE_PARAMETERS                                                                         \
  IN(Replica, replicas), UNUSED GLOBAL Position *positions, GLOBAL FinePosition *fine_positions, \
      IN(Velocity, velocities), UNUSED GLOBAL Image *images, IN(u32, traders),                   \
      UNUSED GLOBAL u32 *places
#define TRADE_ARGUMENTS replicas, positions, fine_positions, velocities, images, traders, places

/* Returns the atom's index in `traders`, or NEVER. */
FUNCTION u32 trader_at(TRADE_PARAMETERS, u32 replica_number, u32 atom) {
  if (atom >= replicas[replica_number].atoms) return NEVER;
  const u32 slot = replicas[replica_number].first_slot + atom, id = fine_positions[slot].id;
  const u32 trader = 2u * replica_number + (id == traders[2u * replica_number] ? 0u : 1u);
  return id == traders[trader] && !is_ghost(velocities[slot]) ? trader : NEVER;
}

KERNEL void note_places(WORK_ITEM TRADE_PARAMETERS) {
  const u32 trader = trader_at(TRADE_ARGUMENTS, REPLICA, ITEM);
  if (trader == NEVER) return;
  const u32 slot = replicas[REPLICA].first_slot + ITEM;
  const Position coarse = positions[slot];
  const FinePosition fine = fine_positions[slot];
  const Image image = images[slot];
  const u32 words[PLACE_WORDS] = {coarse.x, coarse.y,     coarse.z,     fine.x,      fine.y,
                                  fine.z,   (u32)image.x, (u32)image.y, (u32)image.z};
  for (u32 n = 0u; n < PLACE_WORDS; ++n) places[PLACE_WORDS * trader + n] = words[n];
}

KERNEL void take_places(WORK_ITEM TRADE_PARAMETERS) {
  const u32 trader = trader_at(TRADE_ARGUMENTS, REPLICA, ITEM);
  if (trader == NEVER) return;
  const u32 slot = replicas[REPLICA].first_slot + ITEM;
  GLOBAL const u32* words = places + PLACE_WORDS * (trader ^ 1u);
  const Position coarse = {words[0], words[1], words[2], positions[slot].species};
  const FinePosition fine = {words[3], words[4], words[5], traders[trader]};
  const Image image = {(i32)words[6], (i32)words[7], (i32)words[8]};
  positions[slot] = coarse;
  fine_positions[slot] = fine;
  images[slot] = image;
}
