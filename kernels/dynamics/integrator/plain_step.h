/* The step of a free atom in a stage that has at most one steady Langevin thermostat for all atoms.
   It needs only the Replica, so force kernels can end with it. */

typedef GLOBAL const Replica* plain_Context;

FUNCTION Vector plain_rescaled(UNUSED plain_Context replica, UNUSED Mover atom, Vector velocity) {
  return velocity;
}

FUNCTION u32 plain_thermostat_of(plain_Context replica, UNUSED Mover atom) {
  return replica->damping > 0.0f ? 0u : NEVER;
}

FUNCTION Friction plain_friction(plain_Context replica, UNUSED u32 thermostat) {
  const Friction friction = {replica->damping, replica->noise_variance, 0u};
  return friction;
}

FUNCTION Flight plain_reflected(UNUSED plain_Context replica, UNUSED Mover atom, Flight flight) {
  return flight;
}

FUNCTION void plain_count_heat(UNUSED plain_Context replica, UNUSED u32 thermostat,
                               UNUSED Mover atom, UNUSED Vector early, UNUSED Flight flight) {}
FUNCTION void plain_count_work(UNUSED plain_Context replica, UNUSED u32 actions, UNUSED Mover atom,
                               UNUSED Vector both) {}

/* A free atom has no constraints. */
typedef u32 free_Group;
FUNCTION void free_constrain_velocities(UNUSED u32 shape, UNUSED free_Group* group,
                                        UNUSED Vector* v) {}
FUNCTION void free_constrain_drift(UNUSED u32 shape, UNUSED free_Group* group, UNUSED Vector* v,
                                   UNUSED Vector* both, UNUSED u32 elapsed) {}

#define FOR_ONE_MOVER(a) \
  UNROLLED               \
  for (u32 a = 0u; a < 1u; ++a)

#define STEP plain_step
#define PROTOCOL(name) plain_##name
#define CONSTRAINTS(name) free_##name
#define MOST_MOVERS 1u
#define FOR_MOVERS FOR_ONE_MOVER
#include "dynamics/integrator/step.h"

FUNCTION void move_atom(MOTION_PARAMETERS, u32 replica_number, u32 slot, Position position,
                        Force force, u32 actions, u32 elapsed) {
  const Velocity stored = velocities[slot];
  if (is_ghost(stored)) return;
  const Mover atom = {slot,
                      fine_positions[slot].id,
                      1u,
                      0u,
                      stored.mass,
                      reciprocal(stored.mass),
                      {stored.x, stored.y, stored.z},
                      in_quanta(force),
                      position};
  free_Group none = 0u;
  plain_step(MOTION_ARGUMENTS, replicas + replica_number, 1u, &none, &atom, 1u, replica_number,
             actions, elapsed);
}
