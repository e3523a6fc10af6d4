/* The integrator's kernels for a replica with a DynamicsRecord. */

STARTS_EARLY(integrate_by_protocol)
KERNEL void integrate_by_protocol(WORK_ITEM MOTION_PARAMETERS, DYNAMICS_PARAMETERS, u32 actions,
                                  u32 elapsed) {
  await_earlier_launches();
  const u32 slot = replicas[REPLICA].first_slot + ITEM;
  if (ITEM >= replicas[REPLICA].atoms || is_ghost(velocities[slot])) return;
  move_atom_by_protocol(MOTION_ARGUMENTS, DYNAMICS_ARGUMENTS, REPLICA, slot, actions, elapsed);
}

/* Unlike sum_kinetic, this leaves out imposed velocities, and adds the
   totals of groups and the box. An item takes every `items`-th atom, which spares atomic additions.
   With FINISH_STEP in `actions`, it counts the half-kick that the integrator has yet to give. */
STARTS_EARLY(sum_kinetic_by_group)
KERNEL void sum_kinetic_by_group(WORK_ITEM MOTION_PARAMETERS, DYNAMICS_PARAMETERS, u32 total_count,
                                 u32 items, u32 actions) {
  await_earlier_launches();
  GLOBAL const Replica* replica = replicas + REPLICA;
  GLOBAL const DynamicsRecord* dynamics = dynamics_records + REPLICA;
  if (ITEM >= items) return;
  for (u32 n = 0u; ITEM == 0u && replica->role != ROLE_OTHER && n < 6u; ++n) {
    accumulate(stripes + (u64)(2u * (dynamics->first_total + TOTAL_BOX) + n) * TALLY_STRIPES,
               dynamics->edges[n]);
  }

  TensorSum kinetic = empty_tensor();
  for (u32 atom = ITEM; atom < replica->atoms; atom += items) {
    const u32 slot = replica->first_slot + atom;
    const u32 member_of = groups_of(dynamics, groups, replica, fine_positions + slot);
    const Velocity stored = velocities[slot];
    if (is_ghost(stored)) continue;
    Vector whole = {stored.x, stored.y, stored.z};
    if (actions & FINISH_STEP)
      whole = kicked(whole, in_quanta(forces[slot]), replica->kick * reciprocal(stored.mass));
    const u32 frozen = frozen_axes_of(dynamics, member_of);
    const Vector velocity = without(frozen, whole);
    const float weight = stored.mass * replica->kinetic_scale;
    kinetic = plus_motion(kinetic, dynamics, stripes, slot, member_of, weight, velocity);
    if (dynamics->half_step_kinetic && stored.mass > 0.0f)
      kinetic = plus_motion(kinetic, dynamics, stripes, slot, member_of, weight,
                            free_half_kick(replica, in_quanta(forces[slot]), stored.mass, frozen));

    add_momentum(dynamics, stripes, slot, member_of, times(weight, velocity));
    const u32 watched = member_of & dynamics->watched_groups;
    for (u32 group = 1u; group < 32u && watched >> group != 0u; ++group) {
      if (!has_bit(watched, group)) continue;
      const u32 first = group_total(dynamics, group);
      const Force force = forces[slot];
      const LongSum x = {0, force.x}, y = {0, force.y}, z = {0, force.z};
      add_to_total(stripes, first + GROUP_FORCE, slot, x);
      add_to_total(stripes, first + GROUP_FORCE + 1u, slot, y);
      add_to_total(stripes, first + GROUP_FORCE + 2u, slot, z);
    }
  }
  add_to_tensor(stripes, REPLICA * total_count + TOTAL_KINETIC, ITEM, kinetic);
}
