/* A counting sort of the atoms by cell. The order within a cell is whatever the threads make it,
   and no result depends on it. */

STARTS_EARLY(count_cells)
KERNEL void count_cells(WORK_ITEM GLOBAL const Replica* replicas, GLOBAL const Position* positions,
                        GLOBAL u32* cell_counts, GLOBAL u32* places) {
  await_earlier_launches();
  GLOBAL const Replica* replica = replicas + REPLICA;
  if (ITEM >= replica->atoms) return;
  const u32 slot = replica->first_slot + ITEM;
  places[slot] =
      atomic_next(cell_counts + replica->first_cell + cell_of(replica->grid, positions[slot]));
}

/* `places` are within the cells. If ranks share the box, it replaces them by the new slots. */
STARTS_EARLY(sort_atoms)
KERNEL void sort_atoms(WORK_ITEM IN(Replica, replicas), IN(u32, cell_starts), OUT(u32, places),
                       IN(Position, positions), IN(FinePosition, fine_positions),
                       IN(Velocity, velocities), IN(Image, images), OUT(Position, sorted_positions),
                       OUT(FinePosition, sorted_fine_positions), OUT(Velocity, sorted_velocities),
                       OUT(Image, sorted_images), OUT(ReferencePosition, references),
                       OUT(u32, slots_by_id), u32 indexing) {
  await_earlier_launches();
  GLOBAL const Replica* replica = replicas + REPLICA;
  if (ITEM >= replica->atoms) return;
  const u32 slot = replica->first_slot + ITEM;
  const Position position = positions[slot];
  const FinePosition fine = fine_positions[slot];
  const Velocity velocity = velocities[slot];
  const Image image = images[slot];
  const u32 cell = replica->first_cell + cell_of(replica->grid, position);
  const u32 target = cell_starts[cell] + places[slot];
  sorted_positions[target] = position;
  sorted_fine_positions[target] = fine;
  sorted_velocities[target] = velocity;
  sorted_images[target] = image;
  references[target] = reference_at(replica, position, velocity);
  if (indexing) slots_by_id[replica->first_slot + fine.id] = target;
  if (replica->role != ROLE_ALONE) places[slot] = target;
}

STARTS_EARLY(index_atoms)
KERNEL void index_atoms(WORK_ITEM IN(Replica, replicas), IN(FinePosition, fine_positions),
                        OUT(u32, slots_by_id)) {
  await_earlier_launches();
  if (ITEM >= replicas[REPLICA].atoms) return;
  const u32 first = replicas[REPLICA].first_slot;
  slots_by_id[first + fine_positions[first + ITEM].id] = first + ITEM;
}
