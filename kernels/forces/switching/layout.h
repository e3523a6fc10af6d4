/* What the host shares with the kernels that scale the whole potential. */

#define LAMBDA_QUANTUM 0x1p-32f
/* An item sums the displacements of so many atoms. */
#define SUMMED_ATOMS 16u

enum SwitchQuantity { SWITCH_LAMBDA, SWITCH_SPRINGS };

typedef struct SwitchForm {
  u64 first_step; /* of the stage */
  float inverse_steps;
  u32 atoms; /* of all ranks */
} SwitchForm;

typedef struct SwitchReplica {
  float from, to; /* lambda, as the stage begins and ends */
  float k;        /* of the springs, in force quanta per length, or zero */
} SwitchReplica;

/* `sites` is by id, with a stretch for each replica. `drifts` has each replica's sum of the atoms'
   displacements. */
#define SWITCH_PARAMETERS                                                                         \
  MOTION_PARAMETERS, IN(Unwrapped, sites), GLOBAL Unwrapped *drifts, IN(SwitchReplica, settings), \
      SwitchForm form, UNUSED ForcePass pass, UNUSED GLOBAL i64 *stripes
