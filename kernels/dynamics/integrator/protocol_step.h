/* The step of a free atom with all that a stage may add to it: thermostats on groups, scaled
   velocities, frozen axes, reflecting walls, and the sums of heat and work. An atom that nothing is
   added to gets the bits of the plain step. */

typedef struct protocol_Context {
  GLOBAL const Replica* replica;
  GLOBAL const DynamicsRecord* dynamics;
  GLOBAL i64* stripes;
} protocol_Context;

/* Applies the last coupling of the thermostats, the box and the centres of mass. */
FUNCTION Vector protocol_rescaled(protocol_Context context, Mover atom, Vector velocity) {
  GLOBAL const DynamicsRecord* dynamics = context.dynamics;
  float scale_less_one = 0.0f;
  u32 spared = 0u;
  for (u32 n = 0u; n < thermostats_in(dynamics); ++n) {
    if (!has_bit(atom.member_of, dynamics->thermostats[n].group)) continue;
    scale_less_one = dynamics->thermostats[n].scale_less_one;
    if (!ORDINARY_STEP) spared = dynamics->thermostats[n].spared_axes;
  }
  velocity = without(atom.frozen, without_drift(dynamics, atom.member_of, velocity));
  const Vector v = along(spared, velocity, kicked(velocity, velocity, scale_less_one));
  const Vector change = transform(dynamics->flow, 1u, v);
  const Vector result = {without_creep(v.x + change.x), without_creep(v.y + change.y),
                         without_creep(v.z + change.z)};
  return result;
}

/* Returns the thermostat that acts on the atom by friction and noise, or NEVER. */
FUNCTION u32 protocol_thermostat_of(protocol_Context context, Mover atom) {
  u32 found = NEVER;
  for (u32 n = 0u; n < thermostats_in(context.dynamics); ++n) {
    GLOBAL const ThermostatRecord* thermostat = context.dynamics->thermostats + n;
    if (thermostat->kind == THERMOSTAT_LANGEVIN && has_bit(atom.member_of, thermostat->group) &&
        thermostat->damping != 0.0f &&
        (ORDINARY_STEP || !thermostat->zoned ||
         is_in_zone(context.dynamics, context.dynamics->zones + n, atom.position)))
      found = n;
  }
  return found;
}

FUNCTION Friction protocol_friction(protocol_Context context, u32 thermostat) {
  GLOBAL const ThermostatRecord* own = context.dynamics->thermostats + thermostat;
  const Friction friction = {own->damping, own->noise_variance,
                             ORDINARY_STEP ? 0u : own->spared_axes};
  return friction;
}

FUNCTION Flight protocol_reflected(protocol_Context context, Mover atom, Flight flight) {
  GLOBAL const DynamicsRecord* dynamics = context.dynamics;
  for (u32 n = 0u; !ORDINARY_STEP && n < dynamics->wall_count; ++n) {
    const Wall wall = dynamics->walls[n];
    if (wall.kind != WALL_REFLECT || !has_bit(atom.member_of, wall.group) ||
        has_bit(atom.frozen, wall.axis))
      continue;
    const float both = component(flight.both, wall.axis);
    const float gap = fma(wall.side * both, dynamics->half_step,
                          gap_to(wall, context.replica->box, atom.position));
    if (!(gap < 0.0f)) continue;
    flight.both =
        with_component(flight.both, wall.axis,
                       fnma(2.0f * wall.side * gap, reciprocal(dynamics->half_step), both));
    flight.late = with_component(flight.late, wall.axis,
                                 wall.side * magnitude(component(flight.late, wall.axis)));
  }
  return flight;
}

FUNCTION void protocol_count_heat(protocol_Context context, u32 thermostat, Mover atom,
                                  Vector early, Flight flight) {
  GLOBAL const DynamicsRecord* dynamics = context.dynamics;
  if (ORDINARY_STEP || !dynamics->sums_heat_and_work || thermostat == NEVER) return;
  add_term(context.stripes, heat_total(dynamics, dynamics->thermostats[thermostat].account),
           atom.slot,
           0.5f * atom.mass * context.replica->kinetic_scale *
               dot_product(kicked(flight.late, early, -1.0f), flight.both));
}

/* The result is in force quanta times velocity. */
FUNCTION float power_of_external_forces(GLOBAL const DynamicsRecord* dynamics, u32 member_of,
                                        Vector velocity) {
  float power = 0.0f;
  for (u32 n = 0u; n < dynamics->group_action_count; ++n) {
    GLOBAL const GroupAction* action = dynamics->group_actions + n;
    const Vector force = {action->value[0], action->value[1], action->value[2]};
    if (action->kind == GROUP_EXTERNAL_FORCE && has_bit(member_of, action->group))
      power += dot_product(force, velocity);
  }
  return power;
}

/* Whatever holds a frozen atom works against the force on it, in each half of a step. `both` is
   that of the atom's Flight, if a step begins. */
FUNCTION void protocol_count_work(protocol_Context context, u32 actions, Mover atom, Vector both) {
  GLOBAL const DynamicsRecord* dynamics = context.dynamics;
  if (ORDINARY_STEP || !dynamics->sums_heat_and_work || dynamics->group_action_count == 0u) return;
  const float scale = dynamics->half_step * context.replica->energy_scale;
  const float half_work = -scale * dot_product(without(~atom.frozen, atom.imposed), atom.quanta);
  if (actions & FINISH_STEP) add_term(context.stripes, work_total(dynamics), atom.slot, half_work);
  if (!(actions & BEGIN_STEP)) return;
  add_term(context.stripes, work_total(dynamics), atom.slot, half_work);
  add_term(context.stripes, work_total(dynamics), atom.slot,
           scale * power_of_external_forces(dynamics, atom.member_of, both));
}

#define STEP protocol_step
#define PROTOCOL(name) protocol_##name
#define CONSTRAINTS(name) free_##name
#define MOST_MOVERS 1u
#define FOR_MOVERS FOR_ONE_MOVER
#include "dynamics/integrator/step.h"

FUNCTION Mover mover_at(MOTION_PARAMETERS, DYNAMICS_PARAMETERS, u32 replica_number, u32 slot) {
  GLOBAL const DynamicsRecord* dynamics = dynamics_records + replica_number;
  const Velocity stored = velocities[slot];
  const u32 member_of =
      groups_of(dynamics, groups, replicas + replica_number, fine_positions + slot);
  const Mover atom = {slot,
                      fine_positions[slot].id,
                      member_of,
                      frozen_axes_of(dynamics, member_of),
                      stored.mass,
                      reciprocal(stored.mass),
                      {stored.x, stored.y, stored.z},
                      in_quanta(forces[slot]),
                      positions[slot]};
  return atom;
}

FUNCTION void move_atom_by_protocol(MOTION_PARAMETERS, DYNAMICS_PARAMETERS, u32 replica_number,
                                    u32 slot, u32 actions, u32 elapsed) {
  const protocol_Context context = {replicas + replica_number, dynamics_records + replica_number,
                                    stripes};
  const Mover atom = mover_at(MOTION_ARGUMENTS, DYNAMICS_ARGUMENTS, replica_number, slot);
  free_Group none = 0u;
  protocol_step(MOTION_ARGUMENTS, context, 1u, &none, &atom, 1u, replica_number, actions, elapsed);
}
