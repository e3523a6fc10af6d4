/* What the host shares with the kernels of alchemy. Arrays of two are for the states A and B.
   Energies are in force quanta times length, and charges in the unit of charge_of. */

typedef struct ALIGNED(16) Lambdas {
  float coul, vdw, bonded, unused;
} Lambdas;

/* A window's quantities. The first is its energy less that of the replica's own window. */
enum WindowQuantity { WINDOW_ENERGY, SLOPE_COUL, SLOPE_VDW, SLOPE_BONDED, WINDOW_QUANTITIES };

typedef struct PerturbedAtom {
  u32 id, name; /* its place among the named atoms */
  u32 species;
  u32 molecule; /* within which pairs do not change, or NEVER */
  float charges[2];
} PerturbedAtom;

/* A bonded term or a 1-4 pair that changes. Its atoms are given by their names. */
typedef struct ALIGNED(16) PerturbedTerm {
  u32 names[MOST_TERM_ATOMS];
  u32 kind;          /* of a bonded term, or BONDED_LENNARD_JONES for a pair */
  float products[2]; /* of a pair's charges, times Coulomb's constant */
  PairRow rows[2];   /* of a pair */
} PerturbedTerm;

/* A bonded term in one window. Its slope by lambda is the energy with the values `stiffer`, plus
   `weight` times the difference of those with `ahead` and `behind`. */
typedef struct MixedTerm {
  float own[6], stiffer[6], ahead[6], behind[6];
  float weight;
} MixedTerm;

/* What an atom is to the perturbed ones. Any smaller number is its own place among them. */
#define PLAIN_ATOM NEVER
#define EXCLUDING_ATOM 0xfffffffeu

typedef struct AlchemyForm {
  u32 atoms, terms, windows;
  u32 species, species_mask;
  u32 charged, excluding; /* each 0 or 1 */
  u32 every_slope;        /* 1 if the slopes of all windows are summed, and not only the own */
  float reach2;           /* the square of the longer cutoff */
  float alpha, sigma6;    /* of the soft core */
  u32 squared, soft_charges;
  float tails[2]; /* their energies times the volume */
} AlchemyForm;

/* `own_windows` is by replica, `roles` by id, and `mixed_terms` by window and then by term. `rows`
   has the Lennard-Jones table of A and then that of B. */
#define ALCHEMY_PARAMETERS                                                                     \
  NAMED_PARAMETERS, IN(FinePosition, fine_positions), IN(u32, exclusions), IN(u32, roles),     \
      IN(PerturbedAtom, atoms), IN(PerturbedTerm, terms), IN(MixedTerm, mixed_terms),          \
      IN(PairRow, rows), IN(Screening, screening), IN(Lambdas, windows), IN(u32, own_windows), \
      UNUSED MeshShape mesh, UNUSED AlchemyForm form
#define ALCHEMY_ARGUMENTS                                                                         \
  NAMED_ARGUMENTS, fine_positions, exclusions, roles, atoms, terms, mixed_terms, rows, screening, \
      windows, own_windows, mesh, form
