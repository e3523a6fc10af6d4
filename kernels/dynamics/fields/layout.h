/* What the host shares with the kernels of group actions, restraints, walls and the indenter. */

#define MOST_GROUP_ACTIONS 16u
#define MOST_WALLS 12u

enum GroupActionKind { GROUP_FREEZE, GROUP_EXTERNAL_FORCE, GROUP_POSITION_RESTRAINT };

/* What is done to each atom of a group. A frozen atom keeps its velocity along `axes`. */
typedef struct GroupAction {
  u32 kind;
  u32 group;
  u32 axes;       /* a bit for each */
  float value[3]; /* a pull's force, in quanta */
} GroupAction;

/* All that restrains one atom, from the topology and from the stage. */
typedef struct Restraint {
  u32 place[3]; /* fractions, as in Position */
  Image image;
  float stiffness[3]; /* in force quanta per length, along x, y and z */
  float change[3];    /* what the stage's ramps add to that by its end */
  u32 first_term, term_count;
} Restraint;

/* Before the first stage has begun, each atom is at its reference position, and has no `place`. */
enum Restraining { RESTRAINS_NOTHING, RESTRAINS_IN_PLACE, RESTRAINS_TO_PLACES };

enum RestraintKind { RESTRAINT_KEEPS_IN, RESTRAINT_KEEPS_OUT, RESTRAINT_DIHEDRAL };

/* A restraint with a flat bottom. Each atom of a dihedral has a copy of its own. */
typedef struct FlatRestraint {
  u32 kind;
  u32 axes;     /* bits of those that count in the distance from the reference position */
  u32 atoms[4]; /* of a dihedral, by id */
  float stiffness, change;
  float center, width;
} FlatRestraint;

/* A run with none has the radius zero. */
typedef struct Indenter {
  Place center;
  float radius;
  float k;       /* in force quanta per length squared */
  float step[3]; /* how far it moves in a step */
  u32 unused;
} Indenter;

enum WallKind { WALL_LJ93, WALL_LJ126, WALL_HARMONIC, WALL_REFLECT };

typedef struct Wall {
  u32 kind;
  u32 group;
  u32 axis;
  u32 place;     /* a fraction, as in Position */
  float side;    /* 1 if the atoms are above it, else -1 */
  float epsilon; /* in force quanta and lengths */
  float sigma;
  float cutoff;
  float shift; /* the energy at the cutoff */
  u32 unused;
} Wall;
