/* What the host shares with the kernels of bonded terms. Atoms are named by their ids. */

/* The number of a kind of term is 256 times the number of its atoms, plus its place among the kinds
   with so many. Each formula in formulas.h says what its values are. */
enum StretchKind {
  BONDED_HARMONIC_BOND = 0x200,
  BONDED_FENE,
  BONDED_MORSE,
  BONDED_QUARTIC_BOND,
  BONDED_LENNARD_JONES,
  BONDED_COULOMB
};
enum BendKind { BONDED_HARMONIC_ANGLE = 0x300, BONDED_COSINE_ANGLE, BONDED_RESTRICTED_ANGLE };
enum TwistKind { BONDED_PERIODIC = 0x400, BONDED_COSINE_SERIES, BONDED_HARMONIC_IMPROPER };
enum MapKind { BONDED_CMAP = 0x500 };

#define MOST_TERM_ATOMS 5u

typedef struct ALIGNED(16) BondedRecord {
  u32 atoms[MOST_TERM_ATOMS];
  u32 kind;
  u32 entry;  /* of the force field */
  u32 values; /* where they begin */
} BondedRecord;

/* `first_ids` has the lowest id of each chunk. */
#define BONDED_PARAMETERS                                                                         \
  GLOBAL Replica *replicas, IN(Position, positions), IN(ReferencePosition, references),           \
      IN(u32, slots_by_id), IN(BondedRecord, records), UNUSED u32 count, IN(u32, first_ids),      \
      IN(float, values), GLOBAL Force *forces, UNUSED ForcePass pass, UNUSED GLOBAL i64 *stripes, \
      UNUSED GLOBAL i64 *shares
#define BONDED_ARGUMENTS                                                                         \
  replicas, positions, references, slots_by_id, records, count, first_ids, values, forces, pass, \
      stripes, shares
