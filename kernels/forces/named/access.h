/* Reading named atoms, and adding to their forces and to the totals. Where ranks share the box,
   each has all named atoms, and what all of them add is summed. So work that is not any atom's own
   is left to the first. */

FUNCTION u32 slot_of_named(NAMED_PARAMETERS, u32 replica_number, u32 n) {
  return slots_by_id[replicas[replica_number].first_slot + named[n]];
}

FUNCTION i64 with_image(u32 fraction, i32 image) {
  return (i64)image * ((i64)1 << 32) + (i64)fraction;
}

FUNCTION Unwrapped unwrapped_from(Position position, Image image) {
  const Unwrapped place = {with_image(position.x, image.x), with_image(position.y, image.y),
                           with_image(position.z, image.z)};
  return place;
}

FUNCTION Position wrapped(Unwrapped place) {
  const Position position = {(u32)place.x, (u32)place.y, (u32)place.z, 0u};
  return position;
}

/* With no regard to the nearest image. */
FUNCTION Vector way_between(BoxMatrix box, Unwrapped from, Unwrapped to) {
  const Vector fractions = {(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
  return transform(box, 1u, fractions);
}

FUNCTION Unwrapped place_of_named(NAMED_PARAMETERS, u32 replica_number, u32 n) {
  if (replicas[replica_number].role != ROLE_ALONE) return gathered[n];
  const u32 slot = slot_of_named(NAMED_ARGUMENTS, replica_number, n);
  return unwrapped_from(positions[slot], images[slot]);
}

/* It has no species. */
FUNCTION Position position_of_named(NAMED_PARAMETERS, u32 replica_number, u32 n) {
  return wrapped(place_of_named(NAMED_ARGUMENTS, replica_number, n));
}

FUNCTION void push_named(NAMED_PARAMETERS, u32 replica_number, u32 n, Force force) {
  add_force(replicas[replica_number].role == ROLE_ALONE
                ? forces + slot_of_named(NAMED_ARGUMENTS, replica_number, n)
                : &owed[n].force,
            force);
}

/* Rounds a force. One that is out of range is cut down, and stops any run but a minimiser. */
FUNCTION Force checked_force(GLOBAL Replica* replica, ForcePass pass, Vector force, u32 culprit) {
  if (within_force_limit(force, 0u)) return rounded_force(force);
  if (pass.actions & CAP_FORCES) {
    atomic_raise(&replica->flags.last_capped, pass.elapsed + 1u);
  } else {
    report_fault(replica, pass.fault, culprit, pass.elapsed);
  }
  return rounded_force(capped_components(force));
}

/* In force quanta times length. */
typedef struct TallyParts {
  float at[TALLY_PARTS];
} TallyParts;

FUNCTION TallyParts parts_with_energy(float energy) {
  const TallyParts parts = {{energy, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f}};
  return parts;
}

/* Adds the virial of an energy that has this gradient by a vector that stretches with the box.
   A barostat shears x along y and z, and y along z. */
FUNCTION TallyParts plus_virial(TallyParts parts, Vector link, Vector gradient) {
  parts.at[1] = fnma(link.x, gradient.x, parts.at[1]);
  parts.at[2] = fnma(link.y, gradient.y, parts.at[2]);
  parts.at[3] = fnma(link.z, gradient.z, parts.at[3]);
  parts.at[4] = fnma(link.y, gradient.x, parts.at[4]);
  parts.at[5] = fnma(link.z, gradient.x, parts.at[5]);
  parts.at[6] = fnma(link.z, gradient.y, parts.at[6]);
  return parts;
}

FUNCTION void add_parts_to_totals(NAMED_PARAMETERS, u32 replica_number, u32 stripe,
                                  TallyParts parts) {
  const u32 totals = replica_number * pass.total_count;
  const float scale = 2.0f * replicas[replica_number].energy_scale;
  UNROLLED
  for (u32 part = 0u; part < TALLY_PARTS; ++part)
    add_term(stripes, totals + (part == 0u ? TOTAL_ENERGY + pass.entry : TOTAL_VIRIAL + part - 1u),
             stripe, scale * parts.at[part]);
}

/* Gives a named atom a fraction of the parts, if each atom's are wanted. */
FUNCTION void share_with_named(NAMED_PARAMETERS, u32 replica_number, u32 n, TallyParts parts,
                               float fraction) {
  if (!(pass.actions & TALLY_SHARES)) return;
  const float scale = 2.0f * replicas[replica_number].energy_scale * fraction;
  UNROLLED
  for (u32 part = 0u; part < TALLY_PARTS; ++part) {
    const float share = scale * parts.at[part];
    accumulate(owed[(u64)replica_number * named_count + n].shares + part,
               round_to_i64(choose(magnitude(share) < 0x1p56f, share, 0x1p56f)));
  }
}

/* Adds to the shares of the atom in this slot. No other item may do so. */
FUNCTION void add_shares(TALLY_PARAMETERS, u32 actions, u32 slot, TallyParts parts, float scale) {
  energies[slot] += scale * parts.at[0];
  if (!(actions & TALLY_STRESS)) return;
  UNROLLED
  for (u32 part = 1u; part < TALLY_PARTS; ++part)
    ((GLOBAL float*)(virials + slot))[part - 1u] += scale * parts.at[part];
}

/* `number` counts among those that the entry's Potential names. */
FUNCTION void add_quantity(GLOBAL i64* stripes, ForcePass pass, u32 replica_number, u32 number,
                           u32 stripe, float quanta) {
  add_term(stripes, replica_number * pass.total_count + pass.first_quantity + number, stripe,
           quanta);
}
