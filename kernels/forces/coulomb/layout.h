/* What the host shares with the kernel of excluded pairs. */

/* `links` has the two ids of each of `count` pairs, in ascending order. */
#define EXCLUDED_PAIRS_PARAMETERS                                                          \
  GLOBAL Replica *replicas, IN(Position, positions), IN(u32, slots_by_id), IN(u32, links), \
      u32 count, IN(PairRow, table), MeshShape mesh, GLOBAL Force *forces, ForcePass pass
