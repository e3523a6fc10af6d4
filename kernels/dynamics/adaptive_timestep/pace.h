/* The least number of steps per unit of time with which no atom goes further than `max_move` in a
   step. An atom's own is the root of v dt + a dt^2 / 2 = max_move. `paces` has the bits of each
   replica's, and begins as zero. */
KERNEL void find_pace(WORK_ITEM IN(Replica, replicas), IN(Velocity, velocities), IN(Force, forces),
                      IN(float, max_moves), float acceleration_per_quantum, GLOBAL u32* paces) {
  if (ITEM >= replicas[REPLICA].atoms) return;
  const u32 slot = replicas[REPLICA].first_slot + ITEM;
  const Velocity own = velocities[slot];
  if (is_ghost(own) || own.mass == 0.0f) return;
  const Vector velocity = {own.x, own.y, own.z};
  const float speed2 = apart(norm2(velocity)), max_move = max_moves[REPLICA];
  const float acceleration = square_root(apart(norm2(in_quanta(forces[slot])))) *
                             acceleration_per_quantum * reciprocal(own.mass);
  const float pace =
      (square_root(speed2) + square_root(fma(2.0f * max_move, acceleration, speed2))) *
      reciprocal(2.0f * max_move);
  atomic_raise(paces + REPLICA, float_bits(pace));
}
