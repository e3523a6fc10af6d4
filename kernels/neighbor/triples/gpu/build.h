/* Building the list of triples. A group takes a block. It gathers the candidates, drafts a row for
   each own triple, makes a halo of the candidates that are listed, and joins the rows. */

// clang-format off
#include "neighbor/triples/layout.h"
#include "neighbor/triples/gpu/cell_range.h"
#include "neighbor/triples/gpu/candidates.h"
#include "neighbor/triples/gpu/partners.h"
#include "neighbor/triples/gpu/search.h"
// clang-format on

/* A candidate's place in the halo then replaces its slot. */
FUNCTION void make_halo(BUILD_TRIPLES_PARAMETERS, Workspace space, u32 rows, u32 candidates) {
  for (u32 n = MEMBER; n < candidates; n += GROUP_SIZE) {
    const u32 slot = space.slots[n] & ~LISTED;
    if (n >= rows && slot == space.slots[n]) continue;
    const u32 place = n < rows ? n : rows + atomic_add_local(space.counters + COUNT_HALO, 1u);
    space.slots[n] = place;
    if (place >= room.halo) continue;
    GLOBAL u32* slots = halo_slots + (space.block * room.halo + place) * 3u;
    const TripleSlots others = members[slot];
    slots[0] = slot;
    slots[1] = others.second;
    slots[2] = others.third;
  }
}

/* Finds where the two ends of each row's draft go, among the entries of their kinds. */
FUNCTION void place_rows(Workspace space, u32 rows) {
  for (u32 row = MEMBER; row < rows; row += GROUP_SIZE) {
    const u32 any = space.lengths[row] & 0xffffu, alike = space.lengths[row] >> 16;
    LOCAL u32* counts = space.counters + COUNT_ENTRIES;
    space.firsts[2u * row] = atomic_add_local(counts + TRIPLE_ANY, any);
    space.firsts[2u * row + 1u] = atomic_add_local(counts + (space.keys[row] & KIND_BITS), alike);
    atomic_raise_local(space.counters + COUNT_LONGEST, any + alike);
  }
}

FUNCTION void join_rows(BUILD_TRIPLES_PARAMETERS, Workspace space, u32 rows, TripleBlock block) {
  GLOBAL u32* entries = list + space.block * room.rows * room.capacity;
  for (u32 row = MEMBER / CREW; row < rows; row += GROUP_SIZE / CREW) {
    GLOBAL const u32* draft = drafts + (space.block * room.rows + row) * room.capacity;
    const u32 any = space.lengths[row] & 0xffffu, length = any + (space.lengths[row] >> 16);
    const u32 first_any = space.firsts[2u * row];
    const u32 first_alike =
        space.firsts[2u * row + 1u] - any +
        ((space.keys[row] & KIND_BITS) == TRIPLE_WATER ? block.ends[TRIPLE_ANY]
                                                       : block.ends[TRIPLE_WATER]);
    /* Four entries at a time, so that the latencies of their loads overlap. */
#pragma unroll 1
    for (u32 first = MEMBER % CREW; first < length; first += 4u * CREW) {
      u32 drafted[4];
#pragma unroll
      for (u32 k = 0u; k < 4u; ++k) {
        const u32 n = min(first + k * CREW, length - 1u);
        drafted[k] = draft[n < any ? n : room.capacity - length + n];
      }
#pragma unroll
      for (u32 k = 0u; k < 4u; ++k) {
        const u32 n = first + k * CREW, candidate = drafted[k] % MOST_TRIPLE_PLACES;
        if (n < length)
          entries[(n < any ? first_any : first_alike) + n] =
              drafted[k] - candidate + space.slots[candidate];
      }
    }
  }
}

/* Every barrier is reached whatever has overflowed. A block that has, lists nothing. */
STARTS_EARLY(build_triples)
GROUP_KERNEL void build_triples(BUILD_TRIPLES_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  SHARED u32 counters[COUNTERS];
  for (u32 n = MEMBER; n < COUNTERS; n += GROUP_SIZE) counters[n] = 0u;
  await_earlier_launches();
  GLOBAL Replica* replica = replicas + REPLICA;
  const Workspace space = workspace_in(scratch, counters, replica, room);
  for (u32 row = MEMBER; row < room.rows; row += GROUP_SIZE) space.lengths[row] = 0u;
  group_barrier();
  gather_own(BUILD_TRIPLES_ARGUMENTS, space);
  group_barrier();
  if (counters[COUNT_ROWS] > 0u) gather_others(BUILD_TRIPLES_ARGUMENTS, space);
  group_barrier();

  const bool gathered =
      counters[COUNT_ROWS] <= room.rows && counters[COUNT_CANDIDATES] <= room.candidates;
  const u32 rows = gathered ? counters[COUNT_ROWS] : 0u;
  const u32 candidates = gathered ? counters[COUNT_CANDIDATES] : 0u;
  sum_layers(counters);
  group_barrier();
  sort_candidates(BUILD_TRIPLES_ARGUMENTS, space, candidates);
  group_barrier();
#pragma unroll 1
  for (u32 row = MEMBER / SEARCHERS; row < rows; row += GROUP_SIZE / SEARCHERS)
    search_row(BUILD_TRIPLES_ARGUMENTS, space, row, rows);
  global_barrier();
  group_barrier();
  make_halo(BUILD_TRIPLES_ARGUMENTS, space, rows, candidates);
  place_rows(space, rows);
  group_barrier();

  const u32 halo = rows + counters[COUNT_HALO], longest = counters[COUNT_LONGEST];
  const bool sound = halo <= room.halo && longest <= room.capacity;
  TripleBlock block = {0u, {0u, 0u, 0u}};
  u32 entries = 0u;
#pragma unroll
  for (u32 kind = 0u; kind < TRIPLE_KINDS; ++kind)
    block.ends[kind] = entries += sound ? counters[COUNT_ENTRIES + kind] : 0u;
  block.halo = entries > 0u ? halo : 0u;
  join_rows(BUILD_TRIPLES_ARGUMENTS, space, sound ? rows : 0u, block);
  if (MEMBER > 0u) return;

  blocks[space.block] = block;
  GLOBAL Flags* flags = &replica->flags;
  kept_length(replica, &flags->most_triples, counters[COUNT_ROWS], room.rows, elapsed);
  kept_length(replica, &flags->most_candidates, counters[COUNT_CANDIDATES], room.candidates,
              elapsed);
  kept_length(replica, &flags->largest_halo, halo, room.halo, elapsed);
  kept_length(replica, &flags->longest_list, longest, room.capacity, elapsed);
}
