/* The ordinary case of move_atom, for a whole vector of atoms. The loops over lanes call the scalar
   formulas, and are simple enough for the compiler to vectorise. */

FUNCTION void kick(VectorArray& velocity, const VectorArray& quanta,
                   const LaneArray<float>& inverse_mass, float momentum_per_quantum) {
  for (u32 lane = 0; lane < lane_count; ++lane) {
    velocity.set(lane, scalar::kicked(velocity.get(lane), quanta.get(lane),
                                      momentum_per_quantum * inverse_mass[lane]));
  }
}

/* Adds a signed change to an unsigned word, and returns the carry: -1, 0 or 1. */
FUNCTION integer add_with_carry(integer& word, integer change) {
  const hn::RebindToUnsigned<Reals> words;
  const integer sum = hn::Add(word, change);
  const auto wrapped = hn::Lt(hn::BitCast(words, sum), hn::BitCast(words, word));
  word = sum;
  return hn::Sub(hn::ShiftRight<31>(change),
                 hn::BitCast(Integers(), hn::VecFromMask(words, wrapped)));
}

/* `drifted` in 32-bit lanes. The distance splits exactly into whole 2^32 and a signed remainder,
   which rounds as the distance would. Returns the change of image. */
FUNCTION integer drift(integer& coarse, integer& fine, real distance) {
  const integer nearest = round_to_i32(distance * R(0x1p-32f));
  const real rest = fnma(to_real(nearest), R(0x1p32f), distance);
  const Mask too_large = rest == R(0x1p31f);
  const integer high = hn::Sub(nearest, bits_of(hn::VecFromMask(Reals(), too_large)));
  const integer low = round_to_i32(choose(too_large, R(-0x1p31f), rest));
  return add_with_carry(coarse, hn::Add(high, add_with_carry(fine, low)));
}

template <class ImageOfLane>
HWY_INLINE void add_to_images(ImageOfLane image_of, integer x, integer y, integer z) {
  if (hn::AllTrue(Integers(), hn::Eq(hn::Or(x, hn::Or(y, z)), every_lane(0u)))) return;
  LaneArray<i32> changes[3];
  changes[0].store(x);
  changes[1].store(y);
  changes[2].store(z);
  for (u32 lane = 0; lane < lane_count; ++lane) {
    image_of(lane).x += changes[0][lane];
    image_of(lane).y += changes[1][lane];
    image_of(lane).z += changes[2][lane];
  }
}

FUNCTION bool within_drift_limit(const Vector& distance) {
  const auto in_range = [](real x) HWY_ATTR { return hn::Abs(x) < R(DRIFT_LIMIT); };
  return all_of(hn::And(in_range(distance.x), hn::And(in_range(distance.y), in_range(distance.z))));
}

FUNCTION Mask ghosts_among(const Records& velocities) {
  return real_from_bits(velocities.w) < R(0.0f);
}

/* Finishes one step and begins the next. If an atom is too fast, it changes nothing and returns
   false. A ghost stays in its place, and nothing reads the velocity that it gets. */
FUNCTION bool try_move_atoms(MOTION_PARAMETERS, u32 replica_number, u32 first_slot,
                             Records position, const VectorArray& quanta, u32 elapsed) {
  const Replica& replica = replicas[replica_number];
  Records stored = load_records(velocities + first_slot);
  const Mask ghosts = ghosts_among(stored);
  Records fine = load_records(fine_positions + first_slot);
  LaneArray<float> inverse_mass;
  inverse_mass.store(reciprocal(hn::Abs(real_from_bits(stored.w))));
  VectorArray velocity;
  velocity.store({real_from_bits(stored.x), real_from_bits(stored.y), real_from_bits(stored.z)});

  kick(velocity, quanta, inverse_mass, replica.kick);
  kick(velocity, quanta, inverse_mass, replica.kick);
  Vector early = velocity.load();
  if (replica.damping > 0.0f) {
    LaneArray<i32> ids;
    ids.store(fine.w);
    thermalize(velocity, replica, replica.damping, replica.noise_variance, inverse_mass, ids,
               elapsed);
  }
  Vector late = velocity.load();
  Vector distance =
      transform(replica.drift, 1u, {early.x + late.x, early.y + late.y, early.z + late.z});
  distance = {hn::IfThenZeroElse(ghosts, distance.x), hn::IfThenZeroElse(ghosts, distance.y),
              hn::IfThenZeroElse(ghosts, distance.z)};
  if (!within_drift_limit(distance)) return false;

  add_to_images([&](u32 lane) -> Image& { return images[first_slot + lane]; },
                drift(position.x, fine.x, distance.x), drift(position.y, fine.y, distance.y),
                drift(position.z, fine.z, distance.z));
  store_records(position, next_positions + first_slot);
  store_records(fine, fine_positions + first_slot);
  store_records({bits_of(late.x), bits_of(late.y), bits_of(late.z), stored.w},
                velocities + first_slot);
  return true;
}

/* Leaves to check_displacement only the vectors that have something to report. */
FUNCTION void check_displacements(Replica& replica, const Records& now, const Position* positions,
                                  const ReferencePosition* references, u32 elapsed) {
  Records then = load_records(references);
  const real displacement2 = norm2(separation(replica.list_box, 1u, now, then));
  const real displacement_limit = real_from_bits(then.w);
  if (!any_of(displacement2 >
              R(REPORTED_DISPLACEMENT2) * (displacement_limit * displacement_limit)))
    return;
  for (u32 lane = 0; lane < lane_count; ++lane)
    scalar::check_displacement(&replica, positions[lane], references[lane], elapsed);
}
