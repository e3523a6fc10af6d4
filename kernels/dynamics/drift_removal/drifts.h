/* The motion of each group's centre of mass is taken out as a part of a coupling. */

/* Sums an atom's momentum, in energy quanta per unit of velocity. */
FUNCTION void add_momentum(GLOBAL const DynamicsRecord* dynamics, GLOBAL i64* stripes, u32 slot,
                           u32 member_of, Vector momentum) {
  for (u32 n = 0u; n < dynamics->drift_count; ++n) {
    const u32 group = dynamics->drifts[n].group;
    for (u32 axis = 0u; has_bit(member_of, group) && axis < 3u; ++axis)
      add_term(stripes, group_total(dynamics, group) + GROUP_MOMENTUM + axis, slot,
               component(momentum, axis));
  }
}

/* `sample` has the totals of all replicas. The energy that is taken out counts as heat. */
FUNCTION void couple_drifts(GLOBAL DynamicsRecord* dynamics, bool due, float kinetic_scale,
                            GLOBAL const i64* sample, GLOBAL i64* stripes, bool accumulates) {
  for (u32 n = 0u; n < dynamics->drift_count; ++n) {
    GLOBAL Drift* drift = dynamics->drifts + n;
    for (u32 axis = 0u; axis < 3u; ++axis) {
      const float momentum =
          due ? total_in(sample, group_total(dynamics, drift->group) + GROUP_MOMENTUM + axis)
              : 0.0f;
      drift->velocity[axis] = momentum * drift->inverse_mass[axis] * reciprocal(kinetic_scale);
      if (accumulates && due)
        add_term(stripes, heat_total(dynamics, drift->group), 0u,
                 -0.5f * momentum * drift->velocity[axis]);
    }
  }
}

FUNCTION Vector without_drift(GLOBAL const DynamicsRecord* dynamics, u32 member_of,
                              Vector velocity) {
  for (u32 n = 0u; n < dynamics->drift_count; ++n) {
    GLOBAL const Drift* drift = dynamics->drifts + n;
    const Vector common = {drift->velocity[0], drift->velocity[1], drift->velocity[2]};
    if (has_bit(member_of, drift->group)) velocity = difference(velocity, common);
  }
  return velocity;
}
