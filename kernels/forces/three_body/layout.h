/* What the host shares with the kernels of three-body potentials. */

enum ThreeBodyPotentialKind {
  THREE_BODY_STILLINGER_WEBER,
  THREE_BODY_TERSOFF,
  THREE_BODY_TERSOFF_ZBL,
  THREE_BODY_TERSOFF_MOD
};

/* The structure of a potential in which an atom's energy depends on all of its bonds: those to the
   atoms within a short cutoff. */
typedef struct ThreeBodyForm {
  u32 potential;
  u32 species;
  u32 elements;
  u32 room; /* for the bonds of one atom */
} ThreeBodyForm;

/* For an atom of one species and a neighbour of another. */
typedef struct ALIGNED(8) BondRule {
  float cutoff2;
  u32 element; /* the neighbour's */
} BondRule;

/* An atom with more bonds stops the run. */
#define MOST_BONDS 256u

#define TRIPLET_PARTS 5u

/* The parameters of the elements i, j and k of an atom and two neighbours. Those of the bond ij
   alone are in ijj. Each formula says what its parts hold. Energies are in force quanta times
   length, and halved where ji repeats them. */
typedef struct Triplet {
  float parts[TRIPLET_PARTS][4];
} Triplet;
