/* An atom's share of the kinetic totals. `weight` is its mass, in energy quanta per speed squared.
 */

/* Sums what the thermostats that leave out an axis see of an atom's kinetic energy. */
FUNCTION void add_thermal_motion(GLOBAL const DynamicsRecord* dynamics, GLOBAL i64* stripes,
                                 u32 slot, u32 member_of, float weight, Vector velocity) {
  for (u32 n = 0u; n < dynamics->thermostat_count; ++n) {
    GLOBAL const ThermostatRecord* thermostat = dynamics->thermostats + n;
    if (thermostat->spared_axes != 0u && thermostat->kind != THERMOSTAT_LANGEVIN &&
        has_bit(member_of, thermostat->group))
      add_term(stripes, group_total(dynamics, thermostat->group) + GROUP_THERMAL, slot,
               weight * norm2(without(thermostat->spared_axes, velocity)));
  }
}

/* Adds to the totals of the atom's groups at once, and returns `kinetic` with its share. */
FUNCTION TensorSum plus_motion(TensorSum kinetic, GLOBAL const DynamicsRecord* dynamics,
                               GLOBAL i64* stripes, u32 slot, u32 member_of, float weight,
                               Vector velocity) {
  if (dynamics->partial_thermostats)
    add_thermal_motion(dynamics, stripes, slot, member_of, weight, velocity);
  const u32 watched = member_of & dynamics->watched_groups;
  for (u32 group = 1u; group < 32u && watched >> group != 0u; ++group) {
    if (has_bit(watched, group))
      add_term(stripes, group_total(dynamics, group) + GROUP_KINETIC, slot,
               weight * norm2(velocity));
  }
  return plus_outer_product(kinetic, weight, velocity);
}

/* Half a step before and after, an atom has the velocities v - w and v + w, where w is a half-kick.
   So the mean of those two kinetic energies is that of v plus that of w. This is a free atom's w.
 */
FUNCTION Vector free_half_kick(GLOBAL const Replica* replica, Vector quanta, float mass,
                               u32 frozen) {
  return without(frozen, times(replica->kick * reciprocal(mass), quanta));
}

/* For a constrained atom, this puts its true half-kick in the place of a free one's. */
FUNCTION TensorSum plus_constrained_half_kick(TensorSum kinetic, protocol_Context context,
                                              Mover atom, Vector acceleration) {
  const float weight = atom.mass * context.replica->kinetic_scale;
  kinetic =
      plus_motion(kinetic, context.dynamics, context.stripes, atom.slot, atom.member_of, -weight,
                  free_half_kick(context.replica, atom.quanta, atom.mass, atom.frozen));
  return plus_motion(kinetic, context.dynamics, context.stripes, atom.slot, atom.member_of, weight,
                     times(context.dynamics->half_step, acceleration));
}
