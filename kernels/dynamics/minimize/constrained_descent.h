/* How the minimiser keeps constraints. An item is a constraint group that has some. */

FUNCTION void project_group(u32 shape, CONSTRAINT_PARAMETERS, u32 replica_number, u32 item,
                            u32 total_count) {
  const ConstraintGroup group = constraint_groups[item];
  Mover atoms[MOST_CONSTRAINED_ATOMS];
  ConstraintGeometry geometry =
      load_group(shape, CONSTRAINT_ARGUMENTS, replica_number, group, true, atoms);
  Vector v[MOST_CONSTRAINED_ATOMS], f[MOST_CONSTRAINED_ATOMS];
  float multipliers[MOST_CONSTRAINTS];
  FOR_ATOMS(a) {
    v[a] = atoms[a].imposed;
    f[a] = without(atoms[a].frozen, atoms[a].quanta);
  }
  rattle_project(shape, &geometry, v, multipliers);
  rattle_project(shape, &geometry, f, multipliers);
  if (!geometry.regular) return;
  tally_constraints(shape, &geometry, multipliers, replicas[replica_number].energy_scale, stripes,
                    replica_number * total_count, item);
  FOR_ATOMS(a) {
    if (a >= group.count) break;
    forces[atoms[a].slot] = rounded_force(f[a]);
    store_velocity(velocities, atoms[a], v[a]);
  }
}

/* Before the minimiser sums its forces and velocities, takes out what would change a length. */
STARTS_EARLY(project_descent)
KERNEL void project_descent(WORK_ITEM CONSTRAINT_PARAMETERS, u32 total_count) {
  await_earlier_launches();
  if (ITEM >= count) return;
  if (constraint_groups[ITEM].triangle) {
    project_group(TRIANGLE, CONSTRAINT_ARGUMENTS, REPLICA, ITEM, total_count);
  } else if (LARGEST_STAR > 0u) {
    project_group(LARGE_STAR, CONSTRAINT_ARGUMENTS, REPLICA, ITEM, total_count);
  }
}

FUNCTION void restore_group(u32 shape, CONSTRAINT_PARAMETERS, u32 replica_number,
                            ConstraintGroup group, u32 elapsed) {
  GLOBAL Replica* replica = replicas + replica_number;
  Mover atoms[MOST_CONSTRAINED_ATOMS];
  ConstraintGeometry geometry =
      load_group(shape, CONSTRAINT_ARGUMENTS, replica_number, group, true, atoms);
  Vector moves[MOST_CONSTRAINED_ATOMS], corrections[MOST_CONSTRAINED_ATOMS];
  FOR_ATOMS(a)
  moves[a] = separation(replica->box, 1u, next_positions[atoms[a].slot], positions[atoms[a].slot]);
  if (!restore_lengths(shape, &geometry, moves, corrections)) {
    report_fault(replica, dynamics_records[replica_number].constraint_fault, group.atoms[0],
                 elapsed + 1u);
    return;
  }
  FOR_ATOMS(a) {
    if (a >= group.count) break;
    const u32 slot = atoms[a].slot;
    drift_atom(MOTION_ARGUMENTS, replica_number, slot, next_positions[slot], fine_positions[slot],
               transform(replica->drift, 1u, corrections[a]), elapsed);
  }
}

/* After the minimiser's move, in the next positions. */
STARTS_EARLY(restore_descent)
KERNEL void restore_descent(WORK_ITEM CONSTRAINT_PARAMETERS, IN(Fire, fires), u32 elapsed) {
  await_earlier_launches();
  if (ITEM >= count || fires[REPLICA].converged) return;
  const ConstraintGroup group = constraint_groups[ITEM];
  if (group.triangle) {
    restore_group(TRIANGLE, CONSTRAINT_ARGUMENTS, REPLICA, group, elapsed);
  } else if (LARGEST_STAR > 0u) {
    restore_group(LARGE_STAR, CONSTRAINT_ARGUMENTS, REPLICA, group, elapsed);
  }
}
