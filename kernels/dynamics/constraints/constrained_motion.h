/* Moving constraint groups, an item for each. They include every atom but the virtual sites. */

#define CONSTRAINT_PARAMETERS                                   \
  MOTION_PARAMETERS, DYNAMICS_PARAMETERS, IN(u32, slots_by_id), \
      IN(ConstraintGroup, constraint_groups), UNUSED u32 count
#define CONSTRAINT_ARGUMENTS \
  MOTION_ARGUMENTS, DYNAMICS_ARGUMENTS, slots_by_id, constraint_groups, count

/* The first atom stands in for those that a star lacks. The minimiser has `unit_masses`. */
FUNCTION ConstraintGeometry load_group(u32 shape, CONSTRAINT_PARAMETERS, u32 replica_number,
                                       ConstraintGroup group, bool unit_masses, Mover* atoms) {
  GLOBAL const Replica* replica = replicas + replica_number;
  ConstraintGeometry geometry;
  geometry.regular = true;
  FOR_ATOMS(a) {
    const u32 slot = slots_by_id[replica->first_slot + group.atoms[a]];
    atoms[a] = mover_at(MOTION_ARGUMENTS, DYNAMICS_ARGUMENTS, replica_number, slot);
    geometry.mobilities[a] = atoms[a].frozen == 7u ? 0.0f
                             : unit_masses         ? 1.0f
                                                   : atoms[a].inverse_mass;
  }
  FOR_CONSTRAINTS(k) {
    geometry.lengths2[k] = group.lengths2[k];
    geometry.bonds[k] = separation(replica->box, 1u, atoms[head_of(shape, k)].position,
                                   atoms[tail_of(shape, k)].position);
  }
  return geometry;
}

typedef struct rigid_Group {
  ConstraintGeometry geometry;
  GLOBAL Replica* replica;
  GLOBAL const DynamicsRecord* dynamics;
  u32 first_id;
} rigid_Group;

FUNCTION void rigid_constrain_velocities(u32 shape, rigid_Group* group, Vector* v) {
  float impulses[MOST_CONSTRAINTS];
  rattle_project(shape, &group->geometry, v, impulses);
}

/* Corrects each atom's flight so that the lengths hold after the drift. */
FUNCTION void rigid_constrain_drift(u32 shape, rigid_Group* group, Vector* v, Vector* both,
                                    u32 elapsed) {
  const float half_step = group->dynamics->half_step;
  Vector moves[MOST_CONSTRAINED_ATOMS], corrections[MOST_CONSTRAINED_ATOMS];
  FOR_ATOMS(a) moves[a] = times(half_step, both[a]);
  if (!restore_lengths(shape, &group->geometry, moves, corrections)) {
    report_fault(group->replica, group->dynamics->constraint_fault, group->first_id, elapsed + 1u);
    FOR_ATOMS(a) corrections[a] = without(7u, corrections[a]);
  }
  const float rate = reciprocal(half_step);
  FOR_ATOMS(a) {
    v[a] = plus_times(v[a], 0.5f * rate, corrections[a]);
    both[a] = plus_times(both[a], rate, corrections[a]);
  }
}

#define STEP constrained_step
#define PROTOCOL(name) protocol_##name
#define CONSTRAINTS(name) rigid_##name
#define MOST_MOVERS MOST_CONSTRAINED_ATOMS
#define FOR_MOVERS FOR_ATOMS
#include "dynamics/integrator/step.h"

FUNCTION void move_group(u32 shape, CONSTRAINT_PARAMETERS, u32 replica_number,
                         ConstraintGroup group, u32 actions, u32 elapsed) {
  GLOBAL Replica* replica = replicas + replica_number;
  const protocol_Context context = {replica, dynamics_records + replica_number, stripes};
  Mover atoms[MOST_CONSTRAINED_ATOMS];
  rigid_Group rigid = {load_group(shape, CONSTRAINT_ARGUMENTS, replica_number, group, false, atoms),
                       replica, context.dynamics, group.atoms[0]};
  constrained_step(MOTION_ARGUMENTS, context, shape, &rigid, atoms, group.count, replica_number,
                   actions, elapsed);
}

STARTS_EARLY(move_constrained)
KERNEL void move_constrained(WORK_ITEM CONSTRAINT_PARAMETERS, u32 actions, u32 elapsed) {
  await_earlier_launches();
  if (ITEM >= count) return;
  const ConstraintGroup group = constraint_groups[ITEM];
  if (group.triangle) {
    move_group(TRIANGLE, CONSTRAINT_ARGUMENTS, REPLICA, group, actions, elapsed);
  } else if (LARGEST_STAR > SMALL_STAR && group.count > SMALL_STAR) {
    move_group(LARGE_STAR, CONSTRAINT_ARGUMENTS, REPLICA, group, actions, elapsed);
  } else if (LARGEST_STAR > 0u && group.count > 1u) {
    move_group(SMALL_STAR, CONSTRAINT_ARGUMENTS, REPLICA, group, actions, elapsed);
  } else {
    move_atom_by_protocol(MOTION_ARGUMENTS, DYNAMICS_ARGUMENTS, REPLICA,
                          slots_by_id[replicas[REPLICA].first_slot + group.atoms[0]], actions,
                          elapsed);
  }
}
