/* What constraints add to the virial, and to the kinetic energy of half steps. An item is a
 * constraint group that has some. */

/* `scale` turns a multiplier into energy quanta per length squared. */
FUNCTION void tally_constraints(u32 shape, const ConstraintGeometry* geometry,
                                const float* multipliers, float scale, GLOBAL i64* stripes,
                                u32 totals, u32 stripe) {
  TensorSum virial = empty_tensor();
  FOR_CONSTRAINTS(k)
  virial = plus_outer_product(virial, 2.0f * scale * multipliers[k], geometry->bonds[k]);
  add_to_tensor(stripes, totals + TOTAL_VIRIAL, stripe, virial);
}

/* The forces that keep each length's second derivative at zero follow from this step's positions,
   velocities and forces alone. So a resumed run needs no memory of them. */
FUNCTION void add_group_virial(u32 shape, CONSTRAINT_PARAMETERS, u32 replica_number, u32 item,
                               u32 total_count) {
  GLOBAL const Replica* replica = replicas + replica_number;
  Mover atoms[MOST_CONSTRAINED_ATOMS];
  ConstraintGeometry geometry = load_group(shape, CONSTRAINT_ARGUMENTS, replica_number,
                                           constraint_groups[item], false, atoms);
  Vector v[MOST_CONSTRAINED_ATOMS], accelerations[MOST_CONSTRAINED_ATOMS];
  const float per_quantum = replica->energy_scale * reciprocal(replica->kinetic_scale);
  FOR_ATOMS(a) {
    v[a] = atoms[a].imposed;
    accelerations[a] = times(per_quantum * geometry.mobilities[a], atoms[a].quanta);
  }
  float multipliers[MOST_CONSTRAINTS];
  FOR_CONSTRAINTS(k) {
    multipliers[k] = -(dot_product(geometry.bonds[k], across(shape, accelerations, k)) +
                       norm2(across(shape, v, k)));
  }
  solve_impulses(shape, &geometry, geometry.bonds, multipliers);
  tally_constraints(shape, &geometry, multipliers, replica->kinetic_scale, stripes,
                    replica_number * total_count, item);

  const protocol_Context context = {replicas + replica_number, dynamics_records + replica_number,
                                    stripes};
  if (!context.dynamics->half_step_kinetic) return;
  apply_impulses(shape, &geometry, multipliers, accelerations);
  TensorSum kinetic = empty_tensor();
  FOR_ATOMS(a) {
    if (a < constraint_groups[item].count)
      kinetic = plus_constrained_half_kick(kinetic, context, atoms[a], accelerations[a]);
  }
  add_to_tensor(stripes, replica_number * total_count + TOTAL_KINETIC, item, kinetic);

  /* The bonds turn with the velocities of the half steps, which takes a little more force. */
  FOR_CONSTRAINTS(k) {
    multipliers[k] = -norm2(times(context.dynamics->half_step, across(shape, accelerations, k)));
  }
  solve_impulses(shape, &geometry, geometry.bonds, multipliers);
  tally_constraints(shape, &geometry, multipliers, replica->kinetic_scale, stripes,
                    replica_number * total_count, item);
}

STARTS_EARLY(add_constraint_virial)
KERNEL void add_constraint_virial(WORK_ITEM CONSTRAINT_PARAMETERS, u32 total_count) {
  await_earlier_launches();
  if (ITEM >= count) return;
  if (constraint_groups[ITEM].triangle) {
    add_group_virial(TRIANGLE, CONSTRAINT_ARGUMENTS, REPLICA, ITEM, total_count);
  } else if (LARGEST_STAR > 0u) {
    add_group_virial(LARGE_STAR, CONSTRAINT_ARGUMENTS, REPLICA, ITEM, total_count);
  }
}
