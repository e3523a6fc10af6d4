/* What the host shares with the kernels of collective variables and their biases. Energies are in
   force quanta times length. */

enum VariableKind {
  VARIABLE_DISTANCE,
  VARIABLE_COMPONENT, /* of the vector between two points */
  VARIABLE_POSITION,
  VARIABLE_ANGLE,
  VARIABLE_DIHEDRAL,
  VARIABLE_GYRATION,
  VARIABLE_RMSD,
  VARIABLE_COORDINATION
};

#define MOST_POINTS 4u
#define MOST_GRID_AXES 3u
/* The sums of variables, and their quantities, count in this part of their unit. */
#define VARIABLE_QUANTUM 0x1p-32f
/* A grid of hills counts in this part of an energy. */
#define HILL_QUANTUM 0x1p-12f

/* (1 - x^n) / (1 - x^m) with x = (r - d0) / r0, stretched to be zero at the cutoff. */
typedef struct Contact {
  u32 n, m;
  float d0, inverse_r0, cutoff2;
  float stretch, shift;
} Contact;

typedef struct Variable {
  u32 kind;
  u32 points;
  u32 starts[MOST_POINTS + 1u]; /* of each point's members, and the end of the last one's */
  float direction[3];
  Contact contact;
} Variable;

/* One atom of one point of a variable. The weights of a point add up to 2^32. */
typedef struct Member {
  i64 weight;
  u32 name, variable, point, unused;
} Member;

/* Where a member of an RMSD is in the reference, from the centre of that. */
typedef struct ReferencePlace {
  float x, y, z, unused;
} ReferencePlace;

/* A variable's sums over its members. */
typedef struct VariableSums {
  i64 fractions[3u * MOST_POINTS], images[3u * MOST_POINTS];
  i64 moments[9]; /* the covariance of an RMSD, or the virial of a coordination number */
  i64 total;      /* the mean square, or the coordination number */
} VariableSums;

typedef struct Measured {
  float value;
  float slope; /* of the bias by it */
  float rotation[9];
  Vector gradients[MOST_POINTS]; /* by the points */
  float virial[TALLY_PARTS];     /* that a slope of 1 would give */
} Measured;

/* k/2 times the square of how far a variable is more than `below` under its centre, or more than
   `above` over it. Arrays of two have the values as the stage begins and ends. */
typedef struct Well {
  u32 variable, periodic;
  float k[2], centre[2];
  float below, above;
} Well;

/* The bias of metadynamics is a cubic B-spline, whose coefficients are the grid's points. */
typedef struct GridAxis {
  u32 variable, points, periodic;
  float first, inverse_spacing;
  float inverse_width; /* of the hills among the coefficients, per cell */
} GridAxis;

typedef struct BiasForm {
  u64 first_step; /* of the stage */
  float inverse_steps;
  u32 grid_fault;
  u32 variables, members, wells;
  u32 shapes, works; /* 1 if there is a gyration or an RMSD, and if the work is a quantity */
  u32 axes, grid_points;
  GridAxis grid[MOST_GRID_AXES];
} BiasForm;

typedef struct BiasReplica {
  float offset[3];         /* of the box's corner, in 2^-32 of its vectors */
  float height, tempering; /* of a hill among the coefficients, and 1 / (k delta T) */
  u32 family;              /* replicas of one family share their hills */
} BiasReplica;

/* The hill that would be laid at the last step. */
typedef struct Hill {
  float place[MOST_GRID_AXES]; /* in cells */
  float height;
} Hill;

/* All arrays from `sums` on have a stretch for each replica. `contacts` has the gradient of a
   coordination number by each member. */
#define BIAS_PARAMETERS                                                                 \
  NAMED_PARAMETERS, IN(Variable, variables), IN(Member, members),                       \
      UNUSED GLOBAL VariableSums *sums, UNUSED GLOBAL Force *contacts,                  \
      UNUSED GLOBAL Measured *measured, IN(ReferencePlace, reference), IN(Well, wells), \
      IN(BiasReplica, settings), IN(i64, grids), UNUSED GLOBAL Hill *hills,             \
      UNUSED GLOBAL i64 *work_done, UNUSED BiasForm form
#define BIAS_ARGUMENTS                                                                       \
  NAMED_ARGUMENTS, variables, members, sums, contacts, measured, reference, wells, settings, \
      grids, hills, work_done, form

#define HILL_PARAMETERS \
  IN(BiasReplica, settings), IN(Hill, hills), OUT(i64, grids), u32 replica_count, BiasForm form
