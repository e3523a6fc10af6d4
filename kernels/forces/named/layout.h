/* What the host shares with the kernels of forces that act on a few named atoms, wherever those
   are. Such an atom goes by its place in the list `named`, which has its id. */

/* In 2^-32 of each box vector, with the images. */
typedef struct Unwrapped {
  i64 x, y, z;
} Unwrapped;

/* An energy and then a virial, in the order of BoxMatrix. */
#define TALLY_PARTS 7u

/* What has yet to reach a named atom. Its shares are doubled, as all atoms' are. */
typedef struct Owed {
  Force force;
  i64 shares[TALLY_PARTS];
} Owed;

/* `gathered` serves only where ranks share the box. */
#define NAMED_PARAMETERS                                                                   \
  UNUSED GLOBAL Replica *replicas, IN(Position, positions), IN(Image, images),             \
      IN(ReferencePosition, references), IN(u32, slots_by_id), IN(u32, named),             \
      UNUSED u32 named_count, UNUSED GLOBAL Unwrapped *gathered, UNUSED GLOBAL Owed *owed, \
      UNUSED GLOBAL Force *forces, UNUSED ForcePass pass, TALLY_PARAMETERS
#define NAMED_ARGUMENTS                                                                     \
  replicas, positions, images, references, slots_by_id, named, named_count, gathered, owed, \
      forces, pass, TALLY_ARGUMENTS
