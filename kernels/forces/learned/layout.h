/* What the host shares with the kernels of all learned potentials. In those, an atom's energy is a
   function of all its neighbours. One thread, or one lane, adds up an atom's terms as floats, in
   the order of its neighbours' elements and then of their ids. Its row of the list is kept in that
   order, and a neighbour beyond the cutoff is left out, so the sums do not depend on the list. */

/* A potential has two ranges, each with its own neighbours. The inner is for terms with angles. */
enum NeighborRange { OUTER_RANGE, INNER_RANGE };

/* For an atom of one element and a neighbour of another. */
typedef struct ALIGNED(8) PairRanges {
  float radius2[2];
} PairRanges;

typedef struct ElementForm {
  u32 species_mask;
  u32 elements;
} ElementForm;

/* `elements` is by species, and has NEVER for one that the potential leaves out. */
#define NEIGHBOR_PARAMETERS                                                                    \
  UNUSED GLOBAL Replica *replicas, IN(Position, positions), IN(FinePosition, fine_positions),  \
      IN(ReferencePosition, references), OUT(u32, list), OUT(u32, lengths), IN(u32, elements), \
      IN(PairRanges, ranges), UNUSED ElementForm form, UNUSED ForcePass pass
#define NEIGHBOR_ARGUMENTS \
  replicas, positions, fine_positions, references, list, lengths, elements, ranges, form, pass

/* A potential's own parameters follow these. Only the heat flux needs the velocities. */
#define LEARNED_PARAMETERS \
  NEIGHBOR_PARAMETERS, UNUSED GLOBAL Force *scattered, IN(Velocity, velocities), TALLY_PARAMETERS
#define LEARNED_ARGUMENTS NEIGHBOR_ARGUMENTS, scattered, velocities, TALLY_ARGUMENTS

/* The real spherical harmonics up to a degree. */
#define HARMONICS(degree) (((degree) + 1u) * ((degree) + 1u))
/* The place of the one with cos(m phi). That with the sine follows it. */
#define HARMONIC_INDEX(l, m) ((l) * (l) + ((m) > 0u ? 2u * (m)-1u : 0u))

/* The Cubics that hold so many numbers. */
#define FOURS(numbers) (((numbers) + 3u) / 4u)
