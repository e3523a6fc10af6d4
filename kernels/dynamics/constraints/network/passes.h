/* What each pass over a network does to one atom, and asks of one constraint. The passes of a step
   are the parts of integrator/step.h between its calls of the constraints. */

FUNCTION bool sums_virial(u32 pass) {
  return pass == NETWORK_VIRIAL || pass == NETWORK_HALF_STEP_VIRIAL;
}

FUNCTION bool restores_lengths(u32 pass) {
  return pass == NETWORK_DRIFT || pass == NETWORK_RESTORE;
}

/* Sets the atom's value, which the constraints then correct. */
FUNCTION void begin_pass(u32 pass, GLOBAL const Position* next_positions, protocol_Context context,
                         Mover atom, GLOBAL AtomWork* work, u32 elapsed) {
  GLOBAL const Replica* replica = context.replica;
  const Vector none = {0.0f, 0.0f, 0.0f};
  const u32 thermostat = protocol_thermostat_of(context, atom);
  Vector value = work->velocity;
  if (pass == NETWORK_FINISH || pass == NETWORK_KICK) {
    value = half_kicked(value, atom, replica);
  } else if (pass == NETWORK_RESCALE) {
    value = protocol_rescaled(context, atom, value);
  } else if (pass == NETWORK_THERMOSTAT) {
    if (thermostat != NEVER)
      value = thermostatted(value, atom, protocol_friction(context, thermostat), replica, elapsed);
  } else if (pass == NETWORK_DRIFT) {
    Flight flight = {value, plus_times(work->early, 1.0f, value)};
    protocol_count_heat(context, thermostat, atom, work->early, flight);
    flight = protocol_reflected(context, atom, flight);
    work->velocity = flight.late;
    work->both = flight.both;
    work->move = times(context.dynamics->half_step, flight.both);
    value = none;
  } else if (pass == NETWORK_VIRIAL) {
    work->move = value;
    value = times(replica->energy_scale * reciprocal(replica->kinetic_scale) * work->mobility,
                  atom.quanta);
  } else if (pass == NETWORK_HALF_STEP_VIRIAL) {
    work->move = context.dynamics->half_step_kinetic
                     ? times(context.dynamics->half_step, work->value)
                     : none;
    value = none;
  } else if (pass == NETWORK_DESCENT_FORCE) {
    value = without(atom.frozen, atom.quanta);
  } else if (pass == NETWORK_RESTORE) {
    work->move = separation(replica->box, 1u, next_positions[atom.slot], atom.position);
    value = none;
  }
  work->value = value;
}

/* The change of the constraint's bond, times that bond, which the impulses are to give. */
FUNCTION float wanted_change(u32 pass, NetworkConstraint constraint, Vector bond,
                             GLOBAL const AtomWork* atom_work) {
  GLOBAL const AtomWork *head = atom_work + constraint.head, *tail = atom_work + constraint.tail;
  const Vector value = difference(head->value, tail->value);
  const Vector move = difference(head->move, tail->move);
  if (!restores_lengths(pass))
    return -(dot_product(bond, value) + (sums_virial(pass) ? norm2(move) : 0.0f));
  /* From the small quantities, so that nothing is lost to the size of the bond. */
  const float excess =
      fma(bond.z, bond.z, fma(bond.y, bond.y, fms(bond.x, bond.x, constraint.length2)));
  const Vector change = plus_times(move, 1.0f, value);
  return -0.5f * (excess + dot_product(change, plus_times(change, 2.0f, bond)));
}

/* Takes the corrected value over. */
FUNCTION void end_pass(u32 pass, MOTION_PARAMETERS, u32 replica_number, float half_step, Mover atom,
                       GLOBAL AtomWork* work, u32 elapsed) {
  const Vector value = work->value;
  Vector distance = value;
  if (pass == NETWORK_DRIFT) {
    const float rate = reciprocal(half_step);
    work->velocity = plus_times(work->velocity, 0.5f * rate, value);
    distance = work->both = plus_times(work->both, rate, value);
  } else if (pass == NETWORK_DESCENT_FORCE) {
    forces[atom.slot] = rounded_force(value);
  } else if (!sums_virial(pass) && pass != NETWORK_RESTORE) {
    work->velocity = value;
    if (pass == NETWORK_KICK) work->early = value;
  }
  if (!restores_lengths(pass)) return;
  drift_atom(MOTION_ARGUMENTS, replica_number, atom.slot,
             pass == NETWORK_DRIFT ? atom.position : next_positions[atom.slot],
             fine_positions[atom.slot], transform(replicas[replica_number].drift, 1u, distance),
             elapsed);
}
