/* Finding which atoms a rank must send to which of its peers, the other ranks. A rank has one
   replica, which starts at slot 0. */

/* Each axis is cut into so many zones, and a zone has a bit for each peer whose subdomain reaches
   into it. The words of the three axes follow each other, for every 32 peers. */
#define ZONE_BITS 8u
#define ZONES (1u << ZONE_BITS)

FUNCTION u32 peers_near(GLOBAL const u32* zones, Position position) {
  return zones[position.x >> (32u - ZONE_BITS)] & zones[ZONES + (position.y >> (32u - ZONE_BITS))] &
         zones[2u * ZONES + (position.z >> (32u - ZONE_BITS))];
}

/* An atom's place in the message for a peer. */
typedef struct Ticket {
  u32 slot, peer, place;
} Ticket;

/* What is counted: these, and then the tickets for each peer. */
enum RouteCount { COUNT_OF_STAYING, COUNT_OF_TICKETS, COUNTS_BY_PEER };

/* There is a subdomain for each peer, and `room` for so many tickets. */
#define ROUTE_PARAMETERS                                                              \
  IN(Subdomain, subdomains), IN(u32, zones), u32 peers, u32 room, GLOBAL u32 *counts, \
      OUT(Ticket, tickets)
#define ROUTE_ARGUMENTS subdomains, zones, peers, room, counts, tickets

/* In the word that has an atom's lead: it has a bonded partner whose lead is another. */
#define JOINS_GROUPS 0x80000000u

/* One for each peer whose subdomain holds the position. If they are `halved`, it must also lie in
   the peer's region or above it. */
FUNCTION void issue_tickets(ROUTE_PARAMETERS, u32 slot, Position position,
                            GLOBAL const Subdomain* regions, u32 halved) {
  for (u32 first = 0u; first < peers; first += 32u, zones += 3u * ZONES) {
    for (u32 near = peers_near(zones, position); near != 0u; near ^= 1u << highest_bit(near)) {
      const u32 peer = first + highest_bit(near);
      if (!in_subdomain(subdomains[peer], position)) continue;
      if (halved && !lies_above(regions[peer], position) && !in_subdomain(regions[peer], position))
        continue;
      const Ticket ticket = {slot, peer, atomic_next(counts + COUNTS_BY_PEER + peer)};
      const u32 number = atomic_next(counts + COUNT_OF_TICKETS);
      if (number < room) tickets[number] = ticket;
    }
  }
}

/* The atoms that constraints or a virtual site tie together belong where their lead is. */
typedef struct Sieve {
  Subdomain region; /* this rank's */
  u32 tied;         /* whether there are leads */
  float spread2;    /* how far halos allow an atom to be from its lead */
  u32 elapsed;
} Sieve;

/* Drops the ghosts, keeps the atoms that are still in the region, and routes the rest. */
KERNEL void sift_atoms(WORK_ITEM u32 count, ROUTE_PARAMETERS, GLOBAL Replica* replicas, Sieve sieve,
                       IN(u32, leads), IN(u32, slots_by_id), IN(Position, positions),
                       IN(FinePosition, fine_positions), IN(Velocity, velocities),
                       IN(Image, images), OUT(Position, kept_positions),
                       OUT(FinePosition, kept_fine_positions), OUT(Velocity, kept_velocities),
                       OUT(Image, kept_images)) {
  if (ITEM >= count || is_ghost(velocities[ITEM])) return;
  const Position position = positions[ITEM];
  Position lead = position;
  if (sieve.tied) {
    lead = positions[slots_by_id[leads[fine_positions[ITEM].id] & ~JOINS_GROUPS]];
    if (norm2(separation(replicas->list_box, 1u, position, lead)) > sieve.spread2)
      ask_for_wider_halo(replicas, sieve.elapsed);
  }
  if (!in_subdomain(sieve.region, lead)) {
    issue_tickets(ROUTE_ARGUMENTS, ITEM, lead, subdomains, 0u);
    return;
  }
  const u32 slot = atomic_next(counts + COUNT_OF_STAYING);
  kept_positions[slot] = position;
  kept_fine_positions[slot] = fine_positions[ITEM];
  kept_velocities[slot] = velocities[ITEM];
  kept_images[slot] = images[ITEM];
}

/* A bonded partner may be wanted on any side. */
KERNEL void route_ghosts(WORK_ITEM u32 count, ROUTE_PARAMETERS, IN(Position, positions),
                         IN(FinePosition, fine_positions), IN(u32, leads), u32 tied,
                         IN(Subdomain, regions), u32 halved) {
  if (ITEM >= count) return;
  const bool joins = halved && tied && (leads[fine_positions[ITEM].id] & JOINS_GROUPS) != 0u;
  issue_tickets(ROUTE_ARGUMENTS, ITEM, positions[ITEM], regions, halved && !joins);
}

/* Lists the slots for each peer, from its start. */
KERNEL void order_tickets(WORK_ITEM u32 count, IN(Ticket, tickets), IN(u32, starts),
                          OUT(u32, slots)) {
  if (ITEM < count) slots[starts[tickets[ITEM].peer] + tickets[ITEM].place] = tickets[ITEM].slot;
}

KERNEL void follow_sort(WORK_ITEM u32 count, IN(u32, targets), OUT(u32, slots)) {
  if (ITEM < count) slots[ITEM] = targets[slots[ITEM]];
}

KERNEL void forget_slots(WORK_ITEM u32 count, OUT(u32, slots_by_id)) {
  if (ITEM < count) slots_by_id[ITEM] = NEVER;
}
