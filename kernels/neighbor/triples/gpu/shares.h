/* Cuts the work of a replica's blocks into equal shares, one for each group of the force kernel.
    The unit of work is about eight entries
   between waters. */

FUNCTION u32 work_of_entries(TripleBlock block) {
  const u32 any = block.ends[TRIPLE_ANY], waters = block.ends[TRIPLE_WATER] - any;
  return (10u * any + 8u * waters + 2u * (block.ends[TRIPLE_LONE] - block.ends[TRIPLE_WATER])) /
             64u +
         1u;
}

/* Each group that takes a piece of a block copies its halo, and adds its sums to the forces. */
FUNCTION u32 work_of_halo(TripleBlock block) { return 24u + block.halo * 14u / 64u; }

FUNCTION u32 blocks_for_each(TripleRoom room) {
  return (room.blocks + GROUP_SIZE - 1u) / GROUP_SIZE;
}

FUNCTION u32 work_of_blocks(SHARE_TRIPLES_PARAMETERS) {
  GLOBAL const TripleBlock* own_blocks = blocks + (u64)REPLICA * room.blocks;
  const u32 first = MEMBER * blocks_for_each(room),
            end = min(first + blocks_for_each(room), room.blocks);
  u32 work = 0u;
#pragma unroll 4
  for (u32 n = first; n < end; ++n)
    work += work_of_entries(own_blocks[n]) + work_of_halo(own_blocks[n]);
  return work;
}

/* `sums` has the work of each thread's blocks. */
FUNCTION void place_boundaries(SHARE_TRIPLES_PARAMETERS, LOCAL const u32* sums) {
  GLOBAL const TripleBlock* own_blocks = blocks + (u64)REPLICA * room.blocks;
  GLOBAL TripleShare* own_boundaries = boundaries + (u64)REPLICA * (room.shares + 1u);
  const u32 first = MEMBER * blocks_for_each(room),
            end = min(first + blocks_for_each(room), room.blocks);
  u32 before = 0u, total = 0u;
#pragma unroll 8
  for (u32 n = 0u; n < GROUP_SIZE; ++n) {
    before += n < MEMBER ? sums[n] : 0u;
    total += sums[n];
  }
  const u32 share = total / room.shares + 1u;
  u32 next = (before + share - 1u) / share;
  for (u32 n = first; n < end; ++n) {
    const u32 entries = work_of_entries(own_blocks[n]), halo = work_of_halo(own_blocks[n]);
    /* A boundary near either end of a block moves to that end. */
    for (; next * share < before + entries + halo; ++next) {
      const u32 done = min(max(next * share - before, halo / 2u) - halo / 2u, entries);
      const TripleShare boundary = {n, (u32)((u64)done * WHOLE_BLOCK / entries)};
      own_boundaries[next] = boundary;
    }
    before += entries + halo;
  }
  const TripleShare last = {room.blocks - 1u, WHOLE_BLOCK};
  for (next = (total + share - 1u) / share + MEMBER; next <= room.shares; next += GROUP_SIZE)
    own_boundaries[next] = last;
}

/* The first group places the boundaries, and the others note the tiles. */
STARTS_EARLY(share_triples)
GROUP_KERNEL void share_triples(SHARE_TRIPLES_PARAMETERS) {
  SHARED u32 sums[GROUP_SIZE];
  sums[MEMBER] = 0u;
  await_earlier_launches();
  group_barrier();
  const u32 tile = (ITEM - GROUP_SIZE) / TILE_NOTERS;
  if (GROUP > 0u) {
    note_rows(SHARE_TRIPLES_ARGUMENTS, tile, sums + MEMBER / TILE_NOTERS);
  } else {
    sums[MEMBER] = work_of_blocks(SHARE_TRIPLES_ARGUMENTS);
  }
  group_barrier();
  if (GROUP == 0u) {
    place_boundaries(SHARE_TRIPLES_ARGUMENTS, sums);
  } else if (MEMBER % TILE_NOTERS == 0u && tile < room.tiles) {
    close_tile(SHARE_TRIPLES_ARGUMENTS, tile, sums[MEMBER / TILE_NOTERS]);
  }
}
