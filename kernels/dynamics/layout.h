/* What the host shares with the kernels of thermostats, barostats, groups and walls.
   A run with none of them has none of this. Arrays of six are in the order of BoxMatrix. */

// clang-format off
#include "dynamics/zones/layout.h"
#include "dynamics/drift_removal/layout.h"
#include "dynamics/fields/layout.h"
#include "dynamics/thermostat/layout.h"
// clang-format on

/* A changing box is held in whole 2^-32 of a length. Under this many, a double holds it exactly. */
#define EDGE_LIMIT 0x1p52f

/* The slow variables of one replica, and what its stage asks for. The host sends it before a batch
   and reads it back after a good one, so the host's copy is the snapshot. */
typedef struct DynamicsRecord {
  i64 edges[6];
  Indenter indenter;
  ThermostatRecord thermostats[MOST_THERMOSTATS];
  Zone zones[MOST_THERMOSTATS]; /* of the thermostats that are `zoned` */
  GroupAction group_actions[MOST_GROUP_ACTIONS];
  Wall walls[MOST_WALLS];
  Drift drifts[MOST_DRIFTS];

  u32 partners[6];      /* the elements whose stress moves this one, as bits. None if it is fixed */
  BoxMatrix flow;       /* the last coupling adds this matrix times the velocity to the velocity */
  float last_strain[6]; /* of the barostat */
  float last_work;
  float mobility;         /* strain per pressure, in one coupling */
  BoxMatrix list_inverse; /* of Replica's list_box */
  BoxMatrix first_box;    /* like Replica's box, as it was when the run began */
  u32 open_axes;
  u32 partial_thermostats; /* 1 if a thermostat leaves out an axis */
  u32 face_margin[3];      /* a fraction. An atom this near an open face has the box refitted */
  u32 flippable;           /* bits of the tilts that are kept within half an edge */
  float volume_share;      /* the part of the box that counts as volume */
  float cutoff;
  u32 searches_images; /* 1 if the forces allow a SKEWED box */
  float half_step;
  float energy_quantum;
  u32 thermostat_count, group_action_count, wall_count;
  u32 restraining; /* a Restraining. Unless it is zero, each atom has a Restraint */
  float progress;  /* of the stage's ramps, from 0 to 1 */
  u32 drift_count;
  u32 frozen_axes;        /* of every atom */
  u32 group_count;        /* with group 0 */
  u32 watched_groups;     /* bits of those whose totals are wanted */
  u32 sums_heat_and_work; /* whether the heat and work of single atoms are summed */
  u32 half_step_kinetic;  /* whether the kinetic totals are means over the two half steps */
  u32 first_total;        /* the first DynamicsTotal, among those of all replicas */
  u32 box_fault, field_fault, constraint_fault; /* their numbers among the declared faults */
} DynamicsRecord;

/* These follow a replica's energies. The box takes three totals, an edge to a word. After them come
   the GroupTotals of each group, and then the running totals: work, the heat of each group, and
   that of each named thermostat. Those are summed from the start of the batch, not for each sample.
 */
enum DynamicsTotal {
  TOTAL_WALLS = 0,
  TOTAL_RESTRAINTS = 1,
  TOTAL_BOX = 2,
  TOTAL_INDENTER = 5, /* its energy, and then the force on it */
  TOTAL_GROUPS = 9
};
enum GroupTotal {
  GROUP_KINETIC = 0,
  GROUP_FORCE = 1,
  GROUP_MOMENTUM = 4,
  GROUP_THERMAL =
      7, /* the part of GROUP_KINETIC along the axes of a thermostat that leaves some out */
  GROUP_TOTALS = 8
};

enum CouplingAction {
  COUPLE_BAROSTAT = 1,
  COUPLE_FLOW = 2,
  COUPLE_FLOW_WORK = 4,
  COUPLE_DRIFTS = 8
};

/* All of a coupling that follows from the step number alone. Energies are in the deck's units. */
typedef struct Coupling {
  u32 actions;
  u32 thermostats;                 /* bits of those that act */
  float thermal[MOST_THERMOSTATS]; /* a chain's kT, or Bussi's sum of squared noise */
  float kick[MOST_THERMOSTATS];    /* Bussi's first noise */
  float pressure[6];               /* energy per volume */
  float noise[6];                  /* strain times the root of the volume */
  float flow[6];                   /* the prescribed strain since the last coupling */
  float tail;                      /* the tail's pressure times the square of the volume */
} Coupling;

/* What changes at every step of a ramp or a deformation. */
typedef struct StepParameters {
  i64 edge_changes[6];
  Place indenter;
  float noise_variances[MOST_THERMOSTATS];
  float progress;
  u32 unused;
} StepParameters;

/* The culprits of the box's fault. */
enum BoxFault { BOX_COLLAPSED, BOX_TOO_LARGE, BOX_TOO_FAST };

/* `groups` has a bit for each group of an atom. It is by id, from the replica's first slot. */
#define DYNAMICS_PARAMETERS \
  UNUSED GLOBAL DynamicsRecord *dynamics_records, IN(u32, groups), UNUSED GLOBAL i64 *stripes
#define DYNAMICS_ARGUMENTS dynamics_records, groups, stripes
