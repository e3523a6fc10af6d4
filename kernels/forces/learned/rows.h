/* Puts the rows of a list in the order that learned potentials need, and reads them. Each back end
   defines PRIVATE_ARRAY, and ROW_ROOM, which is no less than the capacity of a row. */

FUNCTION GLOBAL u32* neighbor_row(GLOBAL u32* list, ListPart part, u32 replica_number, u32 atom) {
  return list + row_offset(part, replica_number, atom - part.first_atom, LIST_SLICE);
}

/* The entries that a loop takes together. It is a multiple of four. */
#define ROW_BATCH 16u

typedef struct ALIGNED(16) FourSlots {
  u32 slots[4];
} FourSlots;

/* A neighbour's place is the number of smaller keys, which takes no branch. Neighbours that have no
   element are dropped. The atom's own slot fills the row to a multiple of four. */
FUNCTION void order_row(NEIGHBOR_PARAMETERS, u32 replica_number, u32 atom) {
  PRIVATE_ARRAY(i64, keys, ROW_ROOM + ROW_BATCH);
  PRIVATE_ARRAY(u32, slots, ROW_ROOM);
  GLOBAL u32* row = neighbor_row(list, pass.part, replica_number, atom);
  const u32 slot = replicas[replica_number].first_slot + atom;
  u32 count = 0u;
  for (u32 entry = 0u; entry < lengths[slot]; ++entry) {
    const u32 other = row[entry_offset(entry, LIST_SLICE)];
    const u32 element = elements[positions[other].species & form.species_mask];
    keys[count] = (i64)((u64)element << 32 | fine_positions[other].id);
    slots[count] = other;
    count += element != NEVER ? 1u : 0u;
  }
  for (u32 k = 0u; k < ROW_BATCH; ++k) keys[count + k] = 0;
  for (u32 first = 0u; first < count; first += ROW_BATCH) {
    u32 places[ROW_BATCH] = {0u};
    for (u32 n = 0u; n < count; ++n) {
      UNROLLED
      for (u32 k = 0u; k < ROW_BATCH; ++k) places[k] += keys[n] < keys[first + k] ? 1u : 0u;
    }
    UNROLLED
    for (u32 k = 0u; k < ROW_BATCH; ++k) {
      if (first + k < count) row[entry_offset(places[k], LIST_SLICE)] = slots[first + k];
    }
  }
  for (u32 entry = count; entry % 4u != 0u; ++entry) row[entry_offset(entry, LIST_SLICE)] = slot;
  lengths[slot] = count;
}

FUNCTION bool has_row(NEIGHBOR_PARAMETERS, u32 replica_number, u32 item) {
  return item < pass.part.rows && pass.part.first_atom + item < replicas[replica_number].atoms;
}

/* Returns NEVER for an atom that has no energy here. */
FUNCTION u32 element_of_owned(NEIGHBOR_PARAMETERS, u32 replica_number, u32 slot) {
  if (holds_a_ghost(replicas + replica_number, references, slot)) return NEVER;
  return elements[positions[slot].species & form.species_mask];
}

KERNEL void order_rows(WORK_ITEM NEIGHBOR_PARAMETERS) {
  if (has_row(NEIGHBOR_ARGUMENTS, REPLICA, ITEM))
    order_row(NEIGHBOR_ARGUMENTS, REPLICA, pass.part.first_atom + ITEM);
}

/* For a run with no list, this fills the rows from all pairs before each step's forces. */
KERNEL void fill_rows(WORK_ITEM NEIGHBOR_PARAMETERS) {
  if (!has_row(NEIGHBOR_ARGUMENTS, REPLICA, ITEM)) return;
  GLOBAL Replica* replica = replicas + REPLICA;
  const u32 slot = replica->first_slot + pass.part.first_atom + ITEM;
  const u32 own = element_of_owned(NEIGHBOR_ARGUMENTS, REPLICA, slot);
  GLOBAL u32* row = neighbor_row(list, pass.part, REPLICA, pass.part.first_atom + ITEM);
  u32 found = 0u;
  for (u32 atom = 0u; atom < replica->atoms && own != NEVER; ++atom) {
    const u32 other = replica->first_slot + atom;
    const u32 element = elements[positions[other].species & form.species_mask];
    if (element == NEVER || other == slot ||
        !(norm2(separation(replica->box, 1u, positions[other], positions[slot])) <
          ranges[own * form.elements + element].radius2[OUTER_RANGE]))
      continue;
    if (found < pass.part.capacity) row[entry_offset(found, LIST_SLICE)] = other;
    ++found;
  }
  lengths[slot] =
      kept_length(replica, &replica->flags.longest_row, found, pass.part.capacity, pass.elapsed);
}

/* An atom's neighbours within each range. Those of one element lie together, up to its end. */
typedef struct Neighbors {
  u32 *outer, *inner;
  u32* ends; /* by element, and then by range */
} Neighbors;

/* Returns false if two atoms are in one place. */
FUNCTION bool find_neighbors(NEIGHBOR_PARAMETERS, u32 replica_number, u32 atom, u32 own,
                             Neighbors found) {
  GLOBAL const Replica* replica = replicas + replica_number;
  GLOBAL const u32* row = neighbor_row(list, pass.part, replica_number, atom);
  const u32 slot = replica->first_slot + atom, length = lengths[slot];
  const BoxMatrix box = replica->box;
  const Position self = positions[slot];
  u32 outer = 0u, inner = 0u, ended = 0u;
  bool separate = true;
  /* A batch's loads come before any is used, so that their latencies overlap. */
  for (u32 first = 0u; first < length; first += ROW_BATCH) {
    FourSlots fours[ROW_BATCH / 4u];
    Position others[ROW_BATCH];
    u32 kinds[ROW_BATCH];
    PairRanges reaches[ROW_BATCH];
    UNROLLED
    for (u32 k = 0u; k < ROW_BATCH; k += 4u) {
      const u32 entry = first + k < length ? first + k : first;
      fours[k / 4u] = *(GLOBAL const FourSlots*)(row + entry_offset(entry, LIST_SLICE));
    }
    UNROLLED
    for (u32 k = 0u; k < ROW_BATCH; ++k) others[k] = positions[fours[k / 4u].slots[k % 4u]];
    UNROLLED
    for (u32 k = 0u; k < ROW_BATCH; ++k) {
      kinds[k] = form.elements > 1u ? elements[others[k].species & form.species_mask] : 0u;
      reaches[k] = ranges[own * form.elements + kinds[k]];
    }
    UNROLLED
    for (u32 k = 0u; k < ROW_BATCH; ++k) {
      const u32 element = kinds[k], other = fours[k / 4u].slots[k % 4u];
      const PairRanges range = reaches[k];
      const float r2 = norm2(separation(box, 1u, others[k], self));
      if (!(r2 < range.radius2[OUTER_RANGE]) || first + k >= length ||
          half_a_box_apart(self, others[k]))
        continue;
      ROLLED
      for (; ended < element; ++ended) {
        found.ends[2u * ended + OUTER_RANGE] = outer;
        found.ends[2u * ended + INNER_RANGE] = inner;
      }
      separate = separate && r2 > 0.0f;
      found.outer[outer++] = other;
      if (r2 < range.radius2[INNER_RANGE]) found.inner[inner++] = other;
    }
  }
  ROLLED
  for (; ended < form.elements; ++ended) {
    found.ends[2u * ended + OUTER_RANGE] = outer;
    found.ends[2u * ended + INNER_RANGE] = inner;
  }
  return separate;
}
