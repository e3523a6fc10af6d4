/* Packing and unpacking what ranks send each other. A rank has one replica, which starts at slot 0.
   The order within a message is whatever the threads make it, and no result depends on it. */

/* In an entry of a route, for the rank that is to own the atom. */
#define NEW_OWNER 0x80000000u

/* The atoms that constraints or a virtual site tie together belong where their lead is. */
typedef struct RoutePlan {
  u32 ranks;        /* this one is the last */
  u32 destinations; /* the first so many of them */
  u32 tied;         /* whether there are leads */
  float spread2;    /* how far halos allow an atom to be from its lead */
  u32 room;         /* in the routes. With none, entries are only counted */
  u32 elapsed;
} RoutePlan;

/* With no branch, since the answers are hard to predict. */
FUNCTION bool in_brick(Brick brick, Position position) {
  return ((u32)(position.x - brick.x.first > brick.x.extent) |
          (u32)(position.y - brick.y.first > brick.y.extent) |
          (u32)(position.z - brick.z.first > brick.z.extent)) == 0u;
}

/* Each axis is cut into so many zones, and a zone has a bit for each rank whose halo reaches into
   it. The words of the three axes follow each other, for every 32 ranks. */
#define ZONE_BITS 8u
#define ZONES (1u << ZONE_BITS)

FUNCTION u32 ranks_near(GLOBAL const u32* zones, Position position) {
  return zones[position.x >> (32u - ZONE_BITS)] & zones[ZONES + (position.y >> (32u - ZONE_BITS))] &
         zones[2u * ZONES + (position.z >> (32u - ZONE_BITS))];
}

/* Enters the slot of each owned atom in the route of every rank that needs it, at its cursor. */
KERNEL void route_atoms(WORK_ITEM GLOBAL Replica* replicas, IN(Position, positions),
                        IN(FinePosition, fine_positions), IN(Velocity, velocities), IN(u32, leads),
                        IN(u32, slots_by_id), IN(Territory, territories), IN(u32, zones),
                        RoutePlan plan, GLOBAL u32* cursors, OUT(u32, routes)) {
  if (ITEM >= replicas->atoms || is_copy(velocities[ITEM])) return;
  const Position position = positions[ITEM];
  Position lead = position;
  if (plan.tied) {
    lead = positions[slots_by_id[leads[fine_positions[ITEM].id]]];
    if (norm2(separation(replicas->list_box, 1u, position, lead)) > plan.spread2)
      ask_for_wider_halo(replicas, plan.elapsed);
  }
  for (u32 first = 0u; first < plan.destinations; first += 32u, zones += 3u * ZONES) {
    u32 near = ranks_near(zones, position) | (plan.tied ? ranks_near(zones, lead) : 0u);
    if (plan.destinations - first < 32u) near &= (1u << (plan.destinations - first)) - 1u;
    for (; near != 0u; near ^= 1u << highest_bit(near)) {
      const u32 rank = first + highest_bit(near);
      const bool owner = in_brick(territories[rank].region, lead);
      if (!owner && !in_brick(territories[rank].halo, position)) continue;
      const u32 entry = atomic_next(cursors + rank);
      if (entry < plan.room) routes[entry] = ITEM | (owner ? NEW_OWNER : 0u);
    }
  }
}

KERNEL void pack_atoms(WORK_ITEM u32 count, IN(Position, positions),
                       IN(FinePosition, fine_positions), IN(Velocity, velocities),
                       IN(Image, images), IN(u32, routes), OUT(PackedAtom, packed)) {
  if (ITEM >= count) return;
  const u32 slot = routes[ITEM] & ~NEW_OWNER;
  Velocity velocity = velocities[slot];
  if (routes[ITEM] < NEW_OWNER)
    velocity.mass = float_from_bits(float_bits(velocity.mass) | 0x80000000u);
  GLOBAL PackedAtom* atom = packed + ITEM;
  atom->position = positions[slot];
  atom->fine = fine_positions[slot];
  atom->velocity = velocity;
  atom->image = images[slot];
}

/* Puts the atoms from `first` on in the slots from `first_slot` on. */
KERNEL void unpack_atoms(WORK_ITEM u32 count, IN(PackedAtom, packed), u32 first, u32 first_slot,
                         OUT(Position, positions), OUT(FinePosition, fine_positions),
                         OUT(Velocity, velocities), OUT(Image, images)) {
  if (ITEM >= count) return;
  GLOBAL const PackedAtom* atom = packed + first + ITEM;
  const u32 slot = first_slot + ITEM;
  positions[slot] = atom->position;
  fine_positions[slot] = atom->fine;
  velocities[slot] = atom->velocity;
  images[slot] = atom->image;
}

KERNEL void forget_slots(WORK_ITEM u32 count, OUT(u32, slots_by_id)) {
  if (ITEM < count) slots_by_id[ITEM] = NEVER;
}

/* After a list build, the ids go along the routes once, and tell the receiver what comes in each
   place of a message. */
KERNEL void pack_ids(WORK_ITEM u32 count, IN(FinePosition, fine_positions), IN(u32, routes),
                     OUT(u32, ids)) {
  if (ITEM < count) ids[ITEM] = fine_positions[routes[ITEM]].id;
}

KERNEL void find_slots(WORK_ITEM u32 count, IN(u32, slots_by_id), OUT(u32, ids)) {
  if (ITEM < count) ids[ITEM] = slots_by_id[ids[ITEM]];
}

KERNEL void pack_positions(WORK_ITEM u32 count, IN(Position, positions), IN(u32, slots),
                           OUT(Position, packed)) {
  if (ITEM < count) packed[ITEM] = positions[slots[ITEM]];
}

KERNEL void unpack_positions(WORK_ITEM u32 count, IN(Position, packed), IN(u32, slots),
                             OUT(Position, positions)) {
  if (ITEM < count) positions[slots[ITEM]] = packed[ITEM];
}

KERNEL void pack_forces(WORK_ITEM u32 count, IN(Force, forces), IN(u32, slots),
                        OUT(Force, packed)) {
  if (ITEM < count) packed[ITEM] = forces[slots[ITEM]];
}

KERNEL void add_packed_forces(WORK_ITEM u32 count, IN(Force, packed), IN(u32, slots),
                              GLOBAL Force* forces) {
  if (ITEM >= count) return;
  const Force force = packed[ITEM];
  if ((force.x | force.y | force.z) != 0) add_force(forces + slots[ITEM], force);
}

/* The positions from which a rank spreads its charges: its copies have none. */
KERNEL void discharge_copies(WORK_ITEM IN(Replica, replicas), IN(Position, positions),
                             IN(Anchor, anchors), OUT(Position, charges)) {
  if (ITEM >= replicas->atoms) return;
  Position position = positions[ITEM];
  if (anchors_a_copy(anchors[ITEM])) position.species = 0u;
  charges[ITEM] = position;
}

#define ITEMS_PER_TILE 32u

KERNEL void mark_borders(WORK_ITEM GLOBAL Tile* tiles, IN(u32, halo_slots), IN(Anchor, anchors),
                         TileRoom room) {
  const u32 number = ITEM / ITEMS_PER_TILE;
  if (number >= room.tiles || tiles[number].atoms == 0u) return;
  GLOBAL const u32* slots = halo_slots + (u64)number * room.halo_atoms;
  for (u32 n = ITEM % ITEMS_PER_TILE; n < tiles[number].halo_atoms; n += ITEMS_PER_TILE) {
    if (!anchors_a_copy(anchors[slots[n]])) continue;
    atomic_raise(&tiles[number].bordering, 1u);
    return;
  }
}
