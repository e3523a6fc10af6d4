/* The half list of triples, for molecules on a GPU. A triple is a water, or up to three atoms that
   are near each other along bonds. Its first atom is its lead. An entry stands for nine pairs, and
   the grouping changes no bit.

   The box is cut into equal bricks. A block is the triples whose leads lie in one brick, with one
   part of their surroundings. Its halo is those own triples and then the triples that they list.
   A box that is too narrow for bricks has the blocks of gpu/ring.h. */

/* A triple's traits are its kind plus some TripleFlags. An entry has the kind of its two triples,
   or TRIPLE_ANY if theirs differ. */
enum TripleKind {
  TRIPLE_ANY,
  /* Its three atoms exclude each other. Only the lead may have a Lennard-Jones
     term, and the triple has no partner but itself. */
  TRIPLE_WATER,
  TRIPLE_LONE, /* It has one atom, and no partner but itself. */
  TRIPLE_NONE  /* The atom is no lead. */
};
#define TRIPLE_KINDS 3u
#define KIND_BITS 3u

enum TripleFlag { LACKS_SECOND = 4, LACKS_THIRD = 8, HAS_CHARGE = 16, HAS_LENNARD_JONES = 32 };
#define TRAIT_BITS 6u
/* Two triples interact only if they share one of these. */
#define INTERACTIONS (HAS_CHARGE | HAS_LENNARD_JONES)

/* By the id of its lead. The lead stands in for an atom that the triple lacks. */
typedef struct ALIGNED(16) Triple {
  u32 second, third;
  u32 first_partner, partners_and_traits; /* The number of partners lies above the traits. */
} Triple;

/* A triple with which some pairs do not count. A triple's partners ascend, and include itself. */
typedef struct ALIGNED(8) TriplePartner {
  u32 lead;
  u32 left_out; /* bit 3 p + q, for the own atom p and the other's q */
} TriplePartner;

#define ALL_NINE 0x1ffu

/* By slot, as of the last sort. */
typedef struct ALIGNED(16) TripleSlots {
  u32 second, third;
  u32 key;      /* the id, above the traits */
  float extent; /* how far from the lead its atoms can get while the list holds */
} TripleSlots;

/* An entry has the other triple's place in the halo, above that the pairs that are left out, and
   above those the own triple's place. A block's entries are sorted by their kind, and within a kind
   those of one own triple lie together. */
#define LEFT_OUT_SHIFT 12u
#define OWN_SHIFT 21u
#define MOST_TRIPLE_PLACES (1u << LEFT_OUT_SHIFT)
#define MOST_OWN_TRIPLES (1u << (32u - OWN_SHIFT))

typedef struct ALIGNED(16) TripleBlock {
  u32 halo;               /* triples */
  u32 ends[TRIPLE_KINDS]; /* of each kind's entries */
} TripleBlock;

/* The force kernel's groups get equal shares of the work. A share goes from one of these to the
   next. */
typedef struct ALIGNED(8) TripleShare {
  u32 block;
  u32 fraction; /* of each kind's entries that lie before it, in WHOLE_BLOCK */
} TripleShare;

#define WHOLE_BLOCK 0x10000u

/* The room that each replica's list has. */
typedef struct TripleRoom {
  CellGrid bricks; /* `reach` is that from a brick's middle to the leads that it may list */
  u32 parts;       /* per brick */
  u32 blocks, shares;
  u32 rows, halo, candidates; /* triples per block: its own, in its halo, and to be tested */
  u32 capacity;               /* entries per own triple */
  u32 tiles, tile_atoms;      /* for the mesh */
  float radius;               /* of a triple */
  /* Two atoms are listed within the root of the sum of their shares, as in a TileGrid. */
  float cutoff, limit_factor, slack;
  u32 ring;            /* the triples in the ring, or 0 if there are bricks */
  float sure_distance; /* up to which `separation` finds the nearest image */
} TripleRoom;

/* So many threads may search for one own triple. */
#define MOST_SEARCHERS 8u

/* Local memory for each triple of a halo: three Positions, and an odd number of sums. */
#define TRIPLE_SUMS 11u
#define TRIPLE_BYTES (3u * 16u + 4u * TRIPLE_SUMS)

/* The build's local memory has so many bytes for each own triple, and for each candidate.
   A word for each of the padding follows their coarse places. After those comes a queue with 8
   bytes for each candidate, or twice MASKS_AT_ONCE words for each thread, whichever is larger. */
#define TRIPLE_ROW_BYTES 12u
#define CANDIDATE_BYTES 60u
#define CANDIDATE_PADDING (32u * MOST_SEARCHERS)
#define MASKS_AT_ONCE(threads) ((threads) > 256u ? 8u : 4u)

/* The build of a ring has so many bytes for each triple of the halo, and for each of a row's sweeps
   over 32 others. */
#define RING_TRIPLE_BYTES 56u
#define SWEEP_BYTES 12u
#define SWEEPS_PER_ROW(ring) ((ring) / 64u + 1u)

#define TRIPLE_LIST_PARAMETERS                                                              \
  IN(TripleShare, boundaries), IN(TripleBlock, blocks), IN(u32, halo_slots), IN(u32, list), \
      TripleRoom room
#define TRIPLE_LIST_ARGUMENTS boundaries, blocks, halo_slots, list, room

#define FIND_TRIPLES_PARAMETERS                                                                  \
  GLOBAL Replica *replicas, IN(ReferencePosition, references), IN(FinePosition, fine_positions), \
      IN(u32, slots_by_id), IN(Triple, triples), OUT(TripleSlots, members), TripleRoom room,     \
      u32 elapsed

/* `drafts` is as large as `list`, and has a row of entries for each own triple. */
#define BUILD_TRIPLES_PARAMETERS                                                                 \
  GLOBAL Replica *replicas, IN(ReferencePosition, references), IN(u32, cell_starts),             \
      IN(Triple, triples), IN(TriplePartner, partners), IN(TripleSlots, members),                \
      OUT(TripleBlock, blocks), OUT(u32, halo_slots), UNUSED GLOBAL u32 *drafts, OUT(u32, list), \
      TripleRoom room, UNUSED u32 elapsed
#define BUILD_TRIPLES_ARGUMENTS                                                                    \
  replicas, references, cell_starts, triples, partners, members, blocks, halo_slots, drafts, list, \
      room, elapsed

/* `leads` has the ids of the ring. */
#define BUILD_RING_PARAMETERS                                                                     \
  GLOBAL Replica *replicas, IN(ReferencePosition, references), IN(u32, slots_by_id),              \
      IN(u32, leads), IN(Triple, triples), IN(TriplePartner, partners), IN(TripleSlots, members), \
      OUT(TripleBlock, blocks), OUT(u32, halo_slots), OUT(u32, list), TripleRoom room,            \
      UNUSED u32 elapsed
#define BUILD_RING_ARGUMENTS                                                                      \
  replicas, references, slots_by_id, leads, triples, partners, members, blocks, halo_slots, list, \
      room, elapsed

/* So many threads note the atoms of one tile. */
#define TILE_NOTERS 16u

#define SHARE_TRIPLES_PARAMETERS                                                                 \
  GLOBAL Replica *replicas, IN(u32, cell_starts), IN(TripleBlock, blocks),                       \
      OUT(TripleShare, boundaries), OUT(Tile, tiles), OUT(TileRow, tile_atoms), TripleRoom room, \
      UNUSED u32 elapsed
#define SHARE_TRIPLES_ARGUMENTS \
  replicas, cell_starts, blocks, boundaries, tiles, tile_atoms, room, elapsed

/* What is summed beside the forces. */
enum TripleTally { FORCES_ONLY, WITH_DIAGONAL, WITH_TOTALS };

/* The two coefficients of a PairRow that a Lennard-Jones force needs. */
typedef struct ALIGNED(8) LennardJonesPair {
  float repulsion, attraction;
} LennardJonesPair;

/* `common` has the truncation that all pairs with a Lennard-Jones term share. `shares` has two
   words for each atom's energy. */
#define TRIPLE_FORCES_PARAMETERS                                                               \
  GLOBAL Replica *replicas, IN(Position, positions), IN(FinePosition, fine_positions),         \
      TRIPLE_LIST_PARAMETERS, IN(PairRow, table), IN(LennardJonesPair, pairs), PairRow common, \
      GLOBAL Force *forces, GLOBAL i64 *shares, GLOBAL i64 *stripes, ForcePass pass
#define TRIPLE_FORCES_ARGUMENTS                                                             \
  replicas, positions, fine_positions, TRIPLE_LIST_ARGUMENTS, table, pairs, common, forces, \
      shares, stripes, pass
