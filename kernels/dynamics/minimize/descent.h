/* One iteration of the minimiser: sum, decide, move. Once it has converged, the iterations that are
   left in the batch change nothing. */

/* The box moves by at most this strain in an iteration. */
#define FIRE_LARGEST_STRAIN 0.002f

FUNCTION bool bounces_off(Wall wall, u32 member_of) {
  return wall.kind == WALL_REFLECT && has_bit(member_of, wall.group);
}

FUNCTION Vector unborne_force(GLOBAL const DynamicsRecord* dynamics, BoxMatrix box,
                              Position position, u32 member_of, Vector force) {
  for (u32 n = 0u; n < dynamics->wall_count; ++n) {
    const Wall wall = dynamics->walls[n];
    if (bounces_off(wall, member_of) && gap_to(wall, box, position) < FIRE_CONTACT &&
        wall.side * component(force, wall.axis) < 0.0f)
      force = with_component(force, wall.axis, 0.0f);
  }
  return without(frozen_axes_of(dynamics, member_of), force);
}

FUNCTION Vector free_force(MOTION_PARAMETERS, DYNAMICS_PARAMETERS, u32 replica_number, u32 slot) {
  GLOBAL const DynamicsRecord* dynamics = dynamics_records + replica_number;
  GLOBAL const Replica* replica = replicas + replica_number;
  return unborne_force(dynamics, replica->box, positions[slot],
                       groups_of(dynamics, groups, replica, fine_positions + slot),
                       in_quanta(forces[slot]));
}

/* An item takes every `items`-th atom. */
STARTS_EARLY(sum_descent)
KERNEL void sum_descent(WORK_ITEM MOTION_PARAMETERS, DYNAMICS_PARAMETERS, IN(Fire, fires),
                        u32 total_count, u32 items, u32 elapsed) {
  await_earlier_launches();
  GLOBAL const Replica* replica = replicas + REPLICA;
  if (ITEM >= items) return;
  LongSum power = empty_sum(), speed2 = empty_sum(), force2 = empty_sum(), unsettled = empty_sum();
  bool capped = ITEM == 0u && replica->flags.last_capped == elapsed + 1u;
  for (u32 atom = ITEM; atom < replica->atoms; atom += items) {
    const u32 slot = replica->first_slot + atom;
    if (is_ghost(velocities[slot])) continue;
    const Vector whole =
        free_force(MOTION_ARGUMENTS, dynamics_records, groups, stripes, REPLICA, slot);
    const Vector force = no_longer_than(whole, FIRE_LARGEST_FORCE);
    const Vector velocity = {velocities[slot].x, velocities[slot].y, velocities[slot].z};
    power = plus_term(power, dot_product(force, velocity));
    speed2 = plus_term(speed2, norm2(velocity));
    force2 = plus_term(force2, norm2(force));
    if (norm2(whole) > fires[REPLICA].tolerance2) unsettled.low += 1;
    capped = capped || norm2(whole) > FIRE_OVERLAP_FORCE * FIRE_OVERLAP_FORCE;
  }
  const u32 first = REPLICA * total_count;
  add_to_total(stripes, first + FIRE_POWER, ITEM, power);
  add_to_total(stripes, first + FIRE_SPEED2, ITEM, speed2);
  add_to_total(stripes, first + FIRE_FORCE2, ITEM, force2);
  add_to_total(stripes, first + FIRE_UNSETTLED, ITEM, unsettled);
  if (capped) add_term(stripes, first + FIRE_CAPPED, ITEM, 1.0f);
}

/* The sum over a replica's band. */
FUNCTION float band_total(GLOBAL const Fire* fires, u32 replica_number, GLOBAL const i64* sample,
                          u32 total_count, u32 total) {
  float sum = 0.0f;
  for (u32 image = fires[replica_number].band.first; image != NEVER; image = fires[image].band.next)
    sum += total_in(sample + 2u * image * total_count, total);
  return sum;
}

/* The strains of the box are six more coordinates. While a force is capped the virial means
   nothing, and they feel no force. With `moves` 0, it only looks whether it has converged. */
STARTS_EARLY(update_descent)
KERNEL void update_descent(WORK_ITEM GLOBAL Replica* replicas,
                           GLOBAL DynamicsRecord* dynamics_records, GLOBAL Fire* fires,
                           IN(i64, sample), u32 total_count, IN(Coupling, couplings), u32 moves,
                           u32 elapsed) {
  await_earlier_launches();
  GLOBAL Replica* replica = replicas + REPLICA;
  GLOBAL DynamicsRecord* dynamics = dynamics_records + REPLICA;
  GLOBAL Fire* fire = fires + REPLICA;
  if (ITEM > 0u || fire->converged) return;
  GLOBAL const i64* totals = sample + 2u * REPLICA * total_count;
  const bool capped = band_total(fires, REPLICA, sample, total_count, FIRE_CAPPED) != 0.0f;
  bool settled = !capped && band_total(fires, REPLICA, sample, total_count, FIRE_UNSETTLED) == 0.0f;
  float power = band_total(fires, REPLICA, sample, total_count, FIRE_POWER);
  float speed2 = band_total(fires, REPLICA, sample, total_count, FIRE_SPEED2);
  float force2 = band_total(fires, REPLICA, sample, total_count, FIRE_FORCE2);

  const SymmetricTensor stress = stress_in(totals, dynamics, couplings[REPLICA].tail, false);
  const float volume = volume_of(dynamics);
  const float force_per_pressure =
      volume * reciprocal(fire->box_length * dynamics->energy_quantum * replica->energy_scale);
  SymmetricTensor force;
  u32 moving = 0u;
  for (u32 n = 0u; n < 6u; ++n) {
    force.at[n] = 0.0f;
    moving |= dynamics->partners[n];
    if (dynamics->partners[n] != 0u && !capped) {
      const float excess =
          excess_pressure(stress, dynamics->partners[n], couplings[REPLICA].pressure[n], volume);
      settled = settled && magnitude(excess) <= fire->pressure_tolerance;
      force.at[n] = without_creep(limited(excess * force_per_pressure, 0x1p44f));
    }
    power = fma(force.at[n], fire->box_velocity[n], power);
    speed2 = fma(fire->box_velocity[n], fire->box_velocity[n], speed2);
    force2 = fma(force.at[n], force.at[n], force2);
  }
  if (fire->band.climb == CLIMBS_LATER) {
    if (moves && (settled || fire->iterations >= LATEST_CLIMB)) {
      fire->band.climb = CLIMBS_NOW;
      fire->tolerance2 = fire->band.last_tolerance2;
    }
    settled = false;
  }
  fire->converged = settled ? 1u : 0u;
  if (settled || moves == 0u) return;
  update_fire(fire, power, speed2, force2);
  ++fire->iterations;
  if (moving == 0u) return;

  const float strain_per_velocity = fire->timestep * fire->unit_move * reciprocal(fire->box_length);
  SymmetricTensor strain;
  for (u32 n = 0u; n < 6u; ++n) {
    fire->box_velocity[n] =
        without_creep(limited(fma(fire->keep, fire->box_velocity[n], fire->push * force.at[n]),
                              FIRE_LARGEST_STRAIN * reciprocal(strain_per_velocity)));
    strain.at[n] = without_creep(strain_per_velocity * fire->box_velocity[n]);
  }
  strain_box(replica, dynamics, strain, elapsed + 1u);
}

STARTS_EARLY(descend)
KERNEL void descend(WORK_ITEM MOTION_PARAMETERS, DYNAMICS_PARAMETERS, IN(Fire, fires),
                    u32 elapsed) {
  await_earlier_launches();
  GLOBAL Replica* replica = replicas + REPLICA;
  GLOBAL const DynamicsRecord* dynamics = dynamics_records + REPLICA;
  GLOBAL const Fire* fire = fires + REPLICA;
  if (ITEM >= replica->atoms) return;
  const u32 slot = replica->first_slot + ITEM;
  if (is_ghost(velocities[slot])) return;
  const Position position = positions[slot];
  if (fire->converged) {
    next_positions[slot] = position;
    return;
  }
  const Vector force =
      no_longer_than(free_force(MOTION_ARGUMENTS, dynamics_records, groups, stripes, REPLICA, slot),
                     FIRE_LARGEST_FORCE);
  const Velocity stored = velocities[slot];
  const Vector kept = {fire->keep * stored.x, fire->keep * stored.y, fire->keep * stored.z};
  const float move = fire->timestep * fire->unit_move;
  const Vector v =
      no_longer_than(kicked(kept, force, fire->push),
                     limited(fire->longest_move * reciprocal(move), FIRE_LARGEST_VELOCITY));
  Vector velocity = {without_creep(v.x), without_creep(v.y), without_creep(v.z)};

  /* The minimiser's half_step is 1, so the drift takes a length. */
  Vector distance = {move * velocity.x, move * velocity.y, move * velocity.z};
  const u32 member_of = groups_of(dynamics, groups, replica, fine_positions + slot);
  for (u32 n = 0u; n < dynamics->wall_count; ++n) {
    const Wall wall = dynamics->walls[n];
    const float approach = -wall.side * component(distance, wall.axis);
    const float room = gap_to(wall, replica->box, position) - 0.5f * FIRE_CONTACT;
    if (!bounces_off(wall, member_of) || !(approach > 0.0f && approach > room)) continue;
    distance = with_component(distance, wall.axis, -wall.side * room);
    velocity = with_component(velocity, wall.axis, 0.0f);
  }
  const Velocity updated = {velocity.x, velocity.y, velocity.z, stored.mass};
  velocities[slot] = updated;
  drift_atom(MOTION_ARGUMENTS, REPLICA, slot, position, fine_positions[slot],
             transform(replica->drift, 1u, distance), elapsed);
}
