/* What the host shares with the kernel of constraint networks. Each table holds all networks, one
   after another, and every index counts from the start of its table.

   A network's constraints are in the order in which a Cholesky factorisation eliminates them. They
   form levels, within which none depends on another. */

typedef struct Span {
  u32 first, end;
} Span;

typedef struct Network {
  Span atoms, constraints, levels;
} Network;

typedef struct NetworkLevel {
  Span constraints, entries;
} NetworkLevel;

typedef struct NetworkAtom {
  u32 id;
  Span ties; /* in `lists`: twice each of its constraints, plus 1 if it is the tail */
} NetworkAtom;

typedef struct NetworkConstraint {
  u32 head, tail;
  float length2;
  Span column; /* its entries of the factor, of which the first is on the diagonal */
  Span row;    /* in `lists`: its entries to the left of the diagonal, each before its column */
} NetworkConstraint;

typedef struct FactorEntry {
  u32 row, column;
  u32 shared;    /* the atom that the two constraints share, or NEVER */
  float sign;    /* 1 if it is the head of both or the tail of both, else -1 */
  Span products; /* in `lists`, in threes: two entries of an earlier column, and its diagonal */
} FactorEntry;

/* What a launch works on. Each replica has its own. */
typedef struct AtomWork {
  Vector value; /* what the constraints correct */
  Vector move;  /* a drift, or for the virial a velocity */
  Vector velocity, early, both;
  float mobility;
  u32 slot;
  u32 unmet; /* in a network's first atom: the iterations that have found a length off */
} AtomWork;

typedef struct ConstraintWork {
  Vector bond; /* from the tail to the head */
  float impulse;
} ConstraintWork;

/* A launch makes some of these passes over a network, in this order. */
enum NetworkPass {
  NETWORK_FINISH,     /* the second half-kick */
  NETWORK_RESCALE,    /* the last coupling */
  NETWORK_KICK,       /* the first half-kick */
  NETWORK_THERMOSTAT, /* friction and noise */
  NETWORK_DRIFT,
  NETWORK_VIRIAL,
  NETWORK_HALF_STEP_VIRIAL, /* what the velocities of half steps add to it */
  NETWORK_DESCENT_VELOCITY, /* the minimiser's project_descent */
  NETWORK_DESCENT_FORCE,
  NETWORK_RESTORE, /* the minimiser's restore_descent */
  NETWORK_PASSES
};

typedef struct NetworkJob {
  u32 passes;  /* a bit for each */
  u32 actions; /* of the integrator, if the atoms move */
  u32 elapsed;
  u32 total_count;
  u32 redundancy_fault;
  u32 atoms, constraints, entries; /* of all networks */
} NetworkJob;

#define NETWORK_PARAMETERS                                                                   \
  MOTION_PARAMETERS, DYNAMICS_PARAMETERS, IN(u32, slots_by_id), IN(Network, networks),       \
      IN(NetworkLevel, levels), IN(NetworkAtom, atoms), IN(NetworkConstraint, constraints),  \
      IN(FactorEntry, entries), IN(u32, lists), IN(Fire, fires), GLOBAL AtomWork *atom_work, \
      GLOBAL ConstraintWork *constraint_work, GLOBAL float *factor, NetworkJob job
#define NETWORK_ARGUMENTS                                                                  \
  MOTION_ARGUMENTS, DYNAMICS_ARGUMENTS, slots_by_id, networks, levels, atoms, constraints, \
      entries, lists, fires, atom_work, constraint_work, factor, job
