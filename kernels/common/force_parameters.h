/* The parameters of the kernels that compute forces, in the manner of parameters.h. */

#define PAIR_FORCES_PARAMETERS \
  MOTION_PARAMETERS, IN(u32, list), IN(u32, lengths), IN(PairRow, table), PairPass pass
#define PAIR_FORCES_ARGUMENTS MOTION_ARGUMENTS, list, lengths, table, pass

/* Where a launch that tallies puts its totals, and each atom's sum over its pairs, in quanta. */
#define TALLY_PARAMETERS GLOBAL i64 *stripes, GLOBAL float *energies

#define TILE_FORCES_PARAMETERS                                                               \
  MOTION_PARAMETERS, IN(Tile, tiles), IN(u32, halo_slots), IN(TileRow, rows), IN(u32, list), \
      TileRoom room, IN(PairRow, table), PairPass pass
#define TILE_FORCES_ARGUMENTS MOTION_ARGUMENTS, tiles, halo_slots, rows, list, room, table, pass
