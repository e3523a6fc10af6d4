/* move_atom with all that a stage may add to it. For an atom that nothing is added to, the bits are
   the same. */

FUNCTION Vector rescaled(Vector velocity, GLOBAL const Control* control, u32 member_of) {
  float growth = 0.0f;
  for (u32 n = 0u; n < control->bath_count; ++n) {
    if (has_bit(member_of, control->baths[n].group)) growth = control->baths[n].growth;
  }
  const Vector v = kicked(velocity, velocity, growth);
  const Vector change = transform(control->flow, 1u, v);
  const Vector result = {without_creep(v.x + change.x), without_creep(v.y + change.y),
                         without_creep(v.z + change.z)};
  return result;
}

/* A step is half a timestep at `early` and half at `late`. `both` is their sum. */
typedef struct Flight {
  Vector late, both;
} Flight;

FUNCTION Flight reflected(Flight flight, GLOBAL const Control* control, Triangle box,
                          Position position, u32 member_of, u32 held) {
  for (u32 n = 0u; n < control->wall_count; ++n) {
    const Wall wall = control->walls[n];
    if (wall.kind != WALL_REFLECT || !has_bit(member_of, wall.group) || has_bit(held, wall.axis))
      continue;
    const float both = component(flight.both, wall.axis);
    const float gap = fma(wall.side * both, control->half_step, gap_to(wall, box, position));
    if (!(gap < 0.0f)) continue;
    flight.both = with_component(
        flight.both, wall.axis, fnma(2.0f * wall.side * gap, reciprocal(control->half_step), both));
    flight.late = with_component(flight.late, wall.axis,
                                 wall.side * magnitude(component(flight.late, wall.axis)));
  }
  return flight;
}

/* In force quanta times velocity. */
FUNCTION float power_of_pulls(GLOBAL const Control* control, u32 member_of, Vector velocity) {
  float power = 0.0f;
  for (u32 n = 0u; n < control->guide_count; ++n) {
    GLOBAL const Guide* guide = control->guides + n;
    const Vector force = {guide->value[0], guide->value[1], guide->value[2]};
    if (guide->kind == GUIDE_PULL && has_bit(member_of, guide->group))
      power += dot_product(force, velocity);
  }
  return power;
}

/* `actions` are FINISH_STEP, RESCALE and BEGIN_STEP, which happen in that order. */
STARTS_EARLY(guide_atoms)
KERNEL void guide_atoms(WORK_ITEM MOTION_PARAMETERS, CONTROL_PARAMETERS, u32 actions, u32 elapsed) {
  await_earlier_launches();
  GLOBAL Replica* replica = replicas + REPLICA;
  GLOBAL const Control* control = controls + REPLICA;
  if (ITEM >= replica->atoms) return;
  const u32 slot = replica->first_slot + ITEM;
  const u32 member_of = groups_of(control, groups, replica, fine_positions + slot);
  const u32 held = held_axes_of(control, member_of);
  const Velocity stored = velocities[slot];
  const Vector imposed = {stored.x, stored.y, stored.z};
  const Vector quanta = in_quanta(forces[slot]);
  const float inverse_mass = reciprocal(stored.mass);
  const float kick_over_mass = replica->kick * inverse_mass;
  const bool books_work = control->keeps_ledger && control->guide_count > 0u;
  const float work_scale = control->half_step * replica->energy_scale;

  Vector velocity = imposed;
  if (actions & FINISH_STEP) velocity = kicked(velocity, quanta, kick_over_mass);
  if (actions & RESCALE) velocity = rescaled(without(held, velocity), control, member_of);
  /* Whatever holds an atom works against the force on it, in each half of a step. */
  const float half_work = -work_scale * dot_product(without(~held, imposed), quanta);
  if (books_work && actions & FINISH_STEP) add_term(stripes, work_total(control), slot, half_work);

  if (actions & BEGIN_STEP) {
    const FinePosition fine = fine_positions[slot];
    const Vector early = along(held, imposed, kicked(velocity, quanta, kick_over_mass));
    Flight flight = {early, early};
    u32 heated_group = NEVER;
    for (u32 n = 0u; n < control->bath_count; ++n) {
      GLOBAL const Bath* bath = control->baths + n;
      if (bath->kind != BATH_LANGEVIN || !has_bit(member_of, bath->group) || bath->damping == 0.0f)
        continue;
      const RandomBits bits =
          random_bits(replica->seed, RANDOM_LANGEVIN, fine.id, replica->first_step + elapsed);
      flight.late = along(
          held, imposed,
          thermalized(early, bath->damping, bath->agitation * inverse_mass, normals_from(bits)));
      heated_group = bath->group;
    }
    flight.both = kicked(early, flight.late, 1.0f);
    if (control->keeps_ledger && heated_group != NEVER) {
      add_term(stripes, heat_total(control, heated_group), slot,
               0.5f * stored.mass * replica->kinetic_scale *
                   dot_product(kicked(flight.late, early, -1.0f), flight.both));
    }
    const Position position = positions[slot];
    flight = reflected(flight, control, replica->box, position, member_of, held);
    if (books_work) {
      add_term(stripes, work_total(control), slot, half_work);
      add_term(stripes, work_total(control), slot,
               work_scale * power_of_pulls(control, member_of, flight.both));
    }
    drift_atom(MOTION_ARGUMENTS, REPLICA, slot, position, fine,
               transform(replica->drift, 1u, flight.both), elapsed);
    velocity = flight.late;
  }

  velocity = along(held, imposed, velocity);
  const Velocity updated = {velocity.x, velocity.y, velocity.z, stored.mass};
  velocities[slot] = updated;
}
