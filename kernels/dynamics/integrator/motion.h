/* What every integrator does to one atom. step.h puts these parts in order. */

/* A drift of this many 2^-64 of a box vector, a quarter of it, stops the run. */
#define DRIFT_LIMIT 0x1p62f

typedef struct Coordinate {
  u32 coarse, fine;
} Coordinate;

FUNCTION Coordinate drifted(u32 coarse, u32 fine, float distance, GLOBAL i32* image) {
  const u64 before = (u64)coarse << 32 | fine;
  const i64 change = round_to_i64(distance);
  const u64 after = before + (u64)change;
  if ((after < before) != (change < 0)) *image += change < 0 ? -1 : 1;
  const Coordinate result = {(u32)(after >> 32), (u32)after};
  return result;
}

/* `distance` is in 2^-64 of each box vector. */
FUNCTION void drift_atom(MOTION_PARAMETERS, u32 replica_number, u32 slot, Position position,
                         FinePosition fine, Vector distance, u32 elapsed) {
  GLOBAL Replica* replica = replicas + replica_number;
  if (magnitude(distance.x) < DRIFT_LIMIT && magnitude(distance.y) < DRIFT_LIMIT &&
      magnitude(distance.z) < DRIFT_LIMIT) {
    const Coordinate x = drifted(position.x, fine.x, distance.x, &images[slot].x);
    const Coordinate y = drifted(position.y, fine.y, distance.y, &images[slot].y);
    const Coordinate z = drifted(position.z, fine.z, distance.z, &images[slot].z);
    const Position moved = {x.coarse, y.coarse, z.coarse, position.species};
    const FinePosition moved_fine = {x.fine, y.fine, z.fine, fine.id};
    position = moved;
    fine = moved_fine;
  } else {
    report_fault(replica, FAULT_SPEED, fine.id, elapsed + 1u);
  }
  next_positions[slot] = position;
  fine_positions[slot] = fine;
}

/* An atom on its way through a launch that moves it. It keeps its `imposed` velocity along the
   axes that are `frozen`. */
typedef struct Mover {
  u32 slot, id, member_of, frozen;
  float mass, inverse_mass;
  Vector imposed, quanta;
  Position position;
} Mover;

/* An atom flies for half a timestep before its thermostat acts, and for half a timestep after it,
   at `late`. `both` is the sum of the two velocities. */
typedef struct Flight {
  Vector late, both;
} Flight;

/* A Langevin thermostat, with the members of its ThermostatRecord. */
typedef struct Friction {
  float damping, noise_variance;
  u32 spared_axes;
} Friction;

FUNCTION Vector half_kicked(Vector velocity, Mover atom, GLOBAL const Replica* replica) {
  return along(atom.frozen, atom.imposed,
               kicked(velocity, atom.quanta, replica->kick * atom.inverse_mass));
}

FUNCTION Vector thermostatted(Vector velocity, Mover atom, Friction friction,
                              GLOBAL const Replica* replica, u32 elapsed) {
  const RandomBits bits =
      random_bits(replica->seed, RANDOM_LANGEVIN, atom.id, replica->first_step + elapsed);
  const Vector thermal = thermalized(
      velocity, friction.damping, friction.noise_variance * atom.inverse_mass, normals_from(bits));
  return along(atom.frozen, atom.imposed, along(friction.spared_axes, velocity, thermal));
}

FUNCTION void store_velocity(GLOBAL Velocity* velocities, Mover atom, Vector velocity) {
  velocity = along(atom.frozen, atom.imposed, velocity);
  const Velocity updated = {velocity.x, velocity.y, velocity.z, atom.mass};
  velocities[atom.slot] = updated;
}
