/* The parameters of kernels that have a variant on each device, declared once for all of them and
   for the host. OpenCL 1.2 allows no pointers in a struct argument, hence macros. */

/* A pointer that is the only way to its array, and that a function may leave unused. */
#define IN(type, name) UNUSED GLOBAL const type* RESTRICT name
#define OUT(type, name) UNUSED GLOBAL type* RESTRICT name

#define MOTION_PARAMETERS                                                               \
  GLOBAL Replica *replicas, IN(Position, positions), OUT(Position, next_positions),     \
      OUT(FinePosition, fine_positions), OUT(Velocity, velocities), OUT(Image, images), \
      OUT(Force, forces), IN(ReferencePosition, references)
#define MOTION_ARGUMENTS \
  replicas, positions, next_positions, fine_positions, velocities, images, forces, references

/* See excluded_offsets. `slots_by_id` has a stretch for each replica, from its first slot. On one
   of several ranks, it has NEVER for an atom that is not there. */
#define EXCLUSION_PARAMETERS \
  IN(FinePosition, fine_positions), IN(u32, exclusions), IN(u32, slots_by_id)
#define EXCLUSION_ARGUMENTS fine_positions, exclusions, slots_by_id

#define BUILD_LIST_PARAMETERS                                                           \
  GLOBAL Replica *replicas, IN(Position, positions), IN(ReferencePosition, references), \
      IN(u32, cell_starts), OUT(u32, list), OUT(u32, lengths), ListPart part, u32 elapsed

#define PRUNE_ROWS_PARAMETERS \
  IN(Replica, replicas), OUT(u32, list), OUT(u32, lengths), ListPart part, EXCLUSION_PARAMETERS

/* The prefix sum of each replica's `cells` counts, in blocks of `block_cells`. One launch sums each
   block. A second gives each cell its first slot, with `slots` for each replica, and leaves the
   counts zero for the next sort. */
#define SCAN_PARAMETERS                                                                           \
  OUT(u32, cell_counts), OUT(u32, cell_starts), OUT(u32, block_sums), u32 cells, u32 block_cells, \
      u32 blocks, UNUSED u32 slots

/* Gathers each word's stripes into one sample, and empties them. Of each replica's words, those
   from `first_running` on are running sums, and stay. */
#define COLLECT_PARAMETERS \
  OUT(i64, stripes), OUT(i64, samples), u32 words, u32 sample, u32 replica_words, u32 first_running

#define BUILD_TILES_PARAMETERS                                                                   \
  GLOBAL Replica *replicas, IN(ReferencePosition, references), IN(u32, cell_starts),             \
      OUT(Tile, tiles), OUT(u32, halo_slots), OUT(TileRow, rows), OUT(u32, list), TileRoom room, \
      EXCLUSION_PARAMETERS, u32 elapsed
