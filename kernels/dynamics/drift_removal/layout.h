/* What the host shares with the kernels that take out the motion of centres of mass. */

#define MOST_DRIFTS 8u

typedef struct Drift {
  u32 group;
  float inverse_mass[3]; /* of the atoms that are free along each axis, or zero */
  float velocity[3];     /* what the last coupling takes from each atom */
  u32 unused;
} Drift;
