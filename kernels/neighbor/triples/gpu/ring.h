/* Building the list of triples in a box that is too narrow for bricks. The triples stand in a ring,
   in a fixed order, and each is tested against the half of the ring that follows it. A group takes
   a block, which is a stretch of the ring. Its halo is that stretch and the half that follows. */

// clang-format off
#include "neighbor/triples/layout.h"
#include "neighbor/triples/gpu/partners.h"
// clang-format on

/* A sweep is one own triple against 32 consecutive others. Its masks have a bit for each entry. */
typedef struct Sweep {
  u32 any, alike;
  u32 before; /* the entries that its row had when it was counted, as in Ring's `lengths` */
} Sweep;

typedef struct Ring {
  /* By place in the halo. Two atoms are listed within the sum of their fourth words. */
  LOCAL uint4 *leads, *seconds, *thirds;
  LOCAL u32* keys;
  LOCAL float* extents;
  /* By row. A length counts the entries of TRIPLE_ANY, plus 2^16 times the others. */
  LOCAL u32 *lengths, *firsts;
  LOCAL Sweep* sweeps;
  BoxMatrix box;
  u32 first, rows, halo;
  u64 block;
} Ring;

FUNCTION Ring ring_in(LOCAL uint4* scratch, GLOBAL const Replica* replica, TripleRoom room) {
  Ring ring;
  ring.leads = scratch;
  ring.seconds = ring.leads + room.halo;
  ring.thirds = ring.seconds + room.halo;
  ring.keys = (LOCAL u32*)(ring.thirds + room.halo);
  ring.extents = (LOCAL float*)(ring.keys + room.halo);
  ring.lengths = ring.keys + 2u * room.halo;
  ring.firsts = ring.lengths + room.rows;
  ring.sweeps = (LOCAL Sweep*)(ring.firsts + 2u * room.rows);
  ring.box = replica->list_box;
  ring.first = room.ring * GROUP / room.blocks;
  ring.rows = room.ring * (GROUP + 1u) / room.blocks - ring.first;
  ring.halo = ring.rows + room.ring / 2u;
  ring.block = (u64)REPLICA * room.blocks + GROUP;
  return ring;
}

FUNCTION uint4 with_reach(ReferencePosition atom, TripleRoom room) {
  return make_uint4(
      atom.x, atom.y, atom.z,
      float_bits(0.5f * fma(atom.displacement_limit, room.limit_factor, room.cutoff)));
}

FUNCTION void stage_ring(BUILD_RING_PARAMETERS, Ring ring) {
  for (u32 place = MEMBER; place < ring.halo; place += GROUP_SIZE) {
    const u32 slot =
        slots_by_id[replicas[REPLICA].first_slot + leads[(ring.first + place) % room.ring]];
    const TripleSlots others = members[slot];
    ring.leads[place] = with_reach(references[slot], room);
    ring.seconds[place] = with_reach(references[others.second], room);
    ring.thirds[place] = with_reach(references[others.third], room);
    ring.keys[place] = others.key;
    ring.extents[place] = others.extent;
    GLOBAL u32* slots = halo_slots + (ring.block * room.halo + place) * 3u;
    slots[0] = slot;
    slots[1] = others.second;
    slots[2] = others.third;
  }
  for (u32 row = MEMBER; row < ring.rows; row += GROUP_SIZE) ring.lengths[row] = 0u;
}

FUNCTION float distance2(Ring ring, uint4 a, uint4 b) {
  const Position one = {a.x, a.y, a.z, 0u}, other = {b.x, b.y, b.z, 0u};
  return norm2(separation(ring.box, TILTED, one, other));
}

FUNCTION bool within_reach(Ring ring, uint4 a, uint4 b) {
  const float reach = float_from_bits(a.w) + float_from_bits(b.w);
  return distance2(ring, a, b) < reach * reach;
}

FUNCTION bool any_within_reach(Ring ring, const uint4* own, u32 place) {
  const uint4 others[3] = {ring.leads[place], ring.seconds[place], ring.thirds[place]};
  u32 near = 0u;
#pragma unroll
  for (u32 pair = 0u; pair < 9u; ++pair)
    near |= within_reach(ring, own[pair / 3u], others[pair % 3u]) ? 1u : 0u;
  return near != 0u;
}

/* Compares the leads, and tests all nine pairs only where that leaves a doubt. */
FUNCTION Sweep sweep_from(Ring ring, TripleRoom room, u32 row, u32 first) {
  const uint4 own[3] = {ring.leads[row], ring.seconds[row], ring.thirds[row]};
  const u32 key = ring.keys[row];
  const float own_reach = room.cutoff + ring.extents[row];
  /* Of two triples that are just half the ring apart, the earlier lists the later. */
  const u32 last = row + (room.ring - (ring.first + row < room.ring / 2u ? 0u : 1u)) / 2u;
  u32 near = 0u, possible = 0u, same_kind = 0u;
#pragma unroll 8
  for (u32 bit = 0u; bit < 32u; ++bit) {
    const u32 place = min(first + bit, last), other = ring.keys[place];
    const uint4 lead = ring.leads[place];
    const float reach = 1.001f * (own_reach + ring.extents[place]);
    const bool far = distance2(ring, own[0], lead) > reach * reach && reach < room.sure_distance;
    near |= within_reach(ring, own[0], lead) ? 1u << bit : 0u;
    possible |= !far && (key & other & INTERACTIONS) != 0u ? 1u << bit : 0u;
    same_kind |= ((key ^ other) & KIND_BITS) == 0u ? 1u << bit : 0u;
  }
  possible &= first > last ? 0u : NEVER >> (31u - min(last - first, 31u));
  /* Only a triple of TRIPLE_ANY can have pairs within itself, and it is alike to none. */
  if ((key & KIND_BITS) == TRIPLE_ANY) {
    same_kind = 0u;
  } else if (first == row) {
    possible &= ~1u;
  }
#pragma unroll 1
  for (u32 doubts = possible & ~near; doubts != 0u;) {
    const u32 bit = highest_bit(doubts);
    doubts ^= 1u << bit;
    possible ^= any_within_reach(ring, own, first + bit) ? 0u : 1u << bit;
  }
  Sweep sweep = {possible & ~same_kind, possible & same_kind, 0u};
  sweep.before =
      atomic_add_local(ring.lengths + row, bits_set(sweep.any) | bits_set(sweep.alike) << 16);
  return sweep;
}

FUNCTION void write_entries(BUILD_RING_PARAMETERS, Ring ring, TripleBlock block, Sweep sweep,
                            u32 row, u32 first) {
  GLOBAL u32* entries = list + ring.block * room.rows * room.capacity;
  const u32 key = ring.keys[row];
  u32 next =
      ring.firsts[2u * row + 1u] + (sweep.before >> 16) +
      ((key & KIND_BITS) == TRIPLE_WATER ? block.ends[TRIPLE_ANY] : block.ends[TRIPLE_WATER]);
#pragma unroll 1
  while (sweep.alike != 0u) {
    const u32 bit = highest_bit(sweep.alike);
    sweep.alike ^= 1u << bit;
    entries[next++] = row << OWN_SHIFT | (first + bit);
  }
  if (sweep.any == 0u) return;
  const Partners own = partners_of(triples, partners, key);
  next = ring.firsts[2u * row] + (sweep.before & 0xffffu);
#pragma unroll 1
  while (sweep.any != 0u) {
    const u32 bit = highest_bit(sweep.any), place = first + bit;
    sweep.any ^= 1u << bit;
    entries[next++] = row << OWN_SHIFT |
                      pairs_left_out(partners, own, ring.keys[place]) << LEFT_OUT_SHIFT | place;
  }
}

/* A block that has no room for its entries lists nothing. */
STARTS_EARLY(build_ring)
GROUP_KERNEL void build_ring(BUILD_RING_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  SHARED u32 counts[TRIPLE_KINDS];
  if (MEMBER < TRIPLE_KINDS) counts[MEMBER] = 0u;
  await_earlier_launches();
  GLOBAL Replica* replica = replicas + REPLICA;
  const Ring ring = ring_in(scratch, replica, room);
  stage_ring(BUILD_RING_ARGUMENTS, ring);
  group_barrier();

  const u32 sweeps = ring.rows * SWEEPS_PER_ROW(room.ring);
#pragma unroll 1
  for (u32 n = MEMBER; n < sweeps; n += GROUP_SIZE)
    ring.sweeps[n] = sweep_from(ring, room, n % ring.rows, n % ring.rows + n / ring.rows * 32u);
  group_barrier();
  for (u32 row = MEMBER; row < ring.rows; row += GROUP_SIZE) {
    ring.firsts[2u * row] = atomic_add_local(counts + TRIPLE_ANY, ring.lengths[row] & 0xffffu);
    ring.firsts[2u * row + 1u] =
        atomic_add_local(counts + (ring.keys[row] & KIND_BITS), ring.lengths[row] >> 16);
  }
  group_barrier();

  const u32 total = counts[TRIPLE_ANY] + counts[TRIPLE_WATER] + counts[TRIPLE_LONE];
  const bool sound = total > 0u && total <= room.rows * room.capacity;
  const TripleBlock none = {0u, {0u, 0u, 0u}},
                    block = {ring.halo, {counts[TRIPLE_ANY], total - counts[TRIPLE_LONE], total}};
#pragma unroll 1
  for (u32 n = MEMBER; n < (sound ? sweeps : 0u); n += GROUP_SIZE) {
    write_entries(BUILD_RING_ARGUMENTS, ring, block, ring.sweeps[n], n % ring.rows,
                  n % ring.rows + n / ring.rows * 32u);
  }
  if (MEMBER > 0u) return;
  blocks[ring.block] = sound ? block : none;
  kept_length(replica, &replica->flags.longest_list, (total + room.rows - 1u) / room.rows,
              room.capacity, elapsed);
}
