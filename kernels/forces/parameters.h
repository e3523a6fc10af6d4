/* The parameters of the kernels that compute forces, in the manner of parameters.h. */

/* Only the embedded-atom method has sites, and embedding energies in quanta. */
#define ENTRY_PARAMETERS                                                                 \
  IN(PairRow, table), OUT(Position, sites), OUT(float, embeddings), IN(u32, exclusions), \
      ForcePass pass
#define ENTRY_ARGUMENTS table, sites, embeddings, exclusions, pass

#define PAIR_FORCES_PARAMETERS MOTION_PARAMETERS, IN(u32, list), IN(u32, lengths), ENTRY_PARAMETERS
#define PAIR_FORCES_ARGUMENTS MOTION_ARGUMENTS, list, lengths, ENTRY_ARGUMENTS

/* Where a launch that tallies puts its totals, and each atom's energy and virial, in quanta. */
#define TALLY_PARAMETERS \
  UNUSED GLOBAL i64 *stripes, UNUSED GLOBAL float *energies, UNUSED GLOBAL BoxMatrix *virials
#define TALLY_ARGUMENTS stripes, energies, virials

#define TILE_FORCES_PARAMETERS                                                               \
  MOTION_PARAMETERS, IN(Tile, tiles), IN(u32, halo_slots), IN(TileRow, rows), IN(u32, list), \
      TileRoom room, ENTRY_PARAMETERS
#define TILE_FORCES_ARGUMENTS MOTION_ARGUMENTS, tiles, halo_slots, rows, list, room, ENTRY_ARGUMENTS

#define TILE_STEPS_PARAMETERS TILE_FORCES_PARAMETERS, GLOBAL u32 *meeting, u32 groups, u32 steps

/* An atom adds to its own sum in `scattered` and to those of its neighbours. Only the heat flux
   needs the velocities. */
#define THREE_BODY_PARAMETERS                                                                  \
  UNUSED GLOBAL Replica *replicas, IN(Position, positions), IN(FinePosition, fine_positions),  \
      IN(u32, list), IN(u32, lengths), IN(BondRule, rules), IN(Triplet, triplets),             \
      UNUSED Triplet first_triplet, UNUSED GLOBAL Force *scattered, UNUSED ThreeBodyForm form, \
      ForcePass pass, IN(Velocity, velocities), TALLY_PARAMETERS
#define THREE_BODY_ARGUMENTS                                                                     \
  replicas, positions, fine_positions, list, lengths, rules, triplets, first_triplet, scattered, \
      form, pass, velocities, TALLY_ARGUMENTS
