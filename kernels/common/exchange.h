/* Packing and unpacking what ranks send each other. A rank has one replica, which starts at slot 0.
   The order within a message is whatever the threads make it, and no result depends on it. */

/* Enters the slot of each owned atom in the route of every brick that holds it, at that brick's
   cursor. With no `room` in the routes, it only counts. */
KERNEL void route_atoms(WORK_ITEM IN(Position, positions), IN(Velocity, velocities), u32 atoms,
                        IN(Brick, bricks), u32 brick_count, GLOBAL u32* cursors, OUT(u32, routes),
                        u32 room) {
  if (ITEM >= atoms || is_copy(velocities[ITEM])) return;
  const Position position = positions[ITEM];
  for (u32 brick = 0u; brick < brick_count; ++brick) {
    if (!in_brick(bricks[brick], position)) continue;
    const u32 entry = atomic_next(cursors + brick);
    if (entry < room) routes[entry] = ITEM;
  }
}

KERNEL void pack_atoms(WORK_ITEM IN(Position, positions), IN(FinePosition, fine_positions),
                       IN(Velocity, velocities), IN(Image, images), IN(u32, routes), u32 count,
                       OUT(PackedAtom, packed)) {
  if (ITEM >= count) return;
  const u32 slot = routes[ITEM];
  GLOBAL PackedAtom* atom = packed + ITEM;
  atom->position = positions[slot];
  atom->fine = fine_positions[slot];
  atom->velocity = velocities[slot];
  atom->image = images[slot];
}

/* Puts `count` atoms from `first` on in the slots from `first_slot` on. Those outside the region
   become copies. */
KERNEL void unpack_atoms(WORK_ITEM IN(PackedAtom, packed), u32 first, u32 count, Brick region,
                         u32 first_slot, OUT(Position, positions),
                         OUT(FinePosition, fine_positions), OUT(Velocity, velocities),
                         OUT(Image, images)) {
  if (ITEM >= count) return;
  GLOBAL const PackedAtom* atom = packed + first + ITEM;
  const u32 slot = first_slot + ITEM;
  positions[slot] = atom->position;
  fine_positions[slot] = atom->fine;
  velocities[slot] = atom->velocity;
  images[slot] = atom->image;
  if (!in_brick(region, atom->position)) velocities[slot] = velocity_of_copy(atom->velocity);
}

KERNEL void index_copies(WORK_ITEM IN(FinePosition, fine_positions), IN(Velocity, velocities),
                         u32 atoms, OUT(u32, slot_of_id)) {
  if (ITEM < atoms && is_copy(velocities[ITEM])) slot_of_id[fine_positions[ITEM].id] = ITEM;
}

KERNEL void pack_positions(WORK_ITEM IN(Position, positions), IN(FinePosition, fine_positions),
                           IN(u32, routes), u32 count, OUT(PackedPosition, packed)) {
  if (ITEM >= count) return;
  const u32 slot = routes[ITEM];
  const Position position = positions[slot];
  const PackedPosition update = {position.x, position.y, position.z, fine_positions[slot].id};
  packed[ITEM] = update;
}

/* A drift writes nothing for a copy, so its species comes from the step before. */
KERNEL void unpack_positions(WORK_ITEM IN(PackedPosition, packed), u32 count, IN(u32, slot_of_id),
                             IN(Position, earlier), OUT(Position, positions)) {
  if (ITEM >= count) return;
  const PackedPosition update = packed[ITEM];
  const u32 slot = slot_of_id[update.id];
  const Position position = {update.x, update.y, update.z, earlier[slot].species};
  positions[slot] = position;
}
