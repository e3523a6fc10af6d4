/* Restraints. Those of positions depend on the whole way from an atom's reference position, through
   any faces of the box. Reference positions scale with the box, so the forces count in the virial.
   model/bonded_term.hpp has the formulas. */

/* One atom's part of a restraint. */
typedef struct RestraintTerm {
  Vector force;
  Vector arm; /* of the force, in the virial */
  float energy;
} RestraintTerm;

/* In 2^-32 of a box vector. */
FUNCTION float unwrapped_difference(u32 fraction, i32 image, u32 from, i32 from_image) {
  return (float)(((i64)image - (i64)from_image) * ((i64)1 << 32) + ((i64)fraction - (i64)from));
}

FUNCTION Vector displacement_of(Restraint restraint, BoxMatrix box, Position position,
                                Image image) {
  const Vector fractions = {
      unwrapped_difference(position.x, image.x, restraint.place[0], restraint.image.x),
      unwrapped_difference(position.y, image.y, restraint.place[1], restraint.image.y),
      unwrapped_difference(position.z, image.z, restraint.place[2], restraint.image.z)};
  return transform(box, 1u, fractions);
}

FUNCTION RestraintTerm harmonic_restraint(Restraint restraint, Vector d, float progress) {
  const Vector k = {fma(progress, restraint.change[0], restraint.stiffness[0]),
                    fma(progress, restraint.change[1], restraint.stiffness[1]),
                    fma(progress, restraint.change[2], restraint.stiffness[2])};
  RestraintTerm term = {{-k.x * d.x, -k.y * d.y, -k.z * d.z},
                        {choose(k.x != 0.0f, d.x, 0.0f), choose(k.y != 0.0f, d.y, 0.0f),
                         choose(k.z != 0.0f, d.z, 0.0f)},
                        0.0f};
  term.energy = -0.5f * dot_product(term.force, term.arm);
  return term;
}

FUNCTION RestraintTerm flat_bottom(FlatRestraint flat, float k, Vector displacement) {
  const Vector d = without(~flat.axes, displacement);
  const float distance = square_root(above_zero(norm2(d)));
  float excess = distance - flat.width;
  if ((excess > 0.0f) != (flat.kind == RESTRAINT_KEEPS_IN)) excess = 0.0f;
  const RestraintTerm term = {times(-k * excess * reciprocal(distance), d), d,
                              0.5f * k * excess * excess};
  return term;
}

/* The part of atom `own`, which has a quarter of the energy. `places` are those of all four. */
FUNCTION RestraintTerm dihedral_restraint(FlatRestraint flat, float k, u32 own, BoxMatrix box,
                                          const Position* places) {
  const Vector a = separation(box, 1u, places[1], places[0]);
  const Vector b = separation(box, 1u, places[2], places[1]);
  const Vector c = separation(box, 1u, places[3], places[2]);
  const Twist twist = twist_of(a, b, c);
  const float turned = within_half_a_turn(arc_tangent(twist.turn.y, twist.turn.x) - flat.center);
  const float excess = turned - limited(turned, flat.width);
  const Vector none = {0.0f, 0.0f, 0.0f};
  RestraintTerm term = {twist.first, difference(none, a), 0.125f * k * excess * excess};
  if (own == flat.atoms[1]) {
    term.force = difference(twist.middle, twist.first);
    term.arm = none;
  } else if (own == flat.atoms[2]) {
    term.force = difference(twist.last, twist.middle);
    term.arm = b;
  } else if (own == flat.atoms[3]) {
    term.force = difference(none, twist.last);
    term.arm = plus_times(b, 1.0f, c);
  }
  term.force = times(k * excess, term.force);
  return term;
}

FUNCTION RestraintTerm flat_restraint(FlatRestraint flat, float progress, Vector displacement,
                                      u32 id, GLOBAL Replica* replica,
                                      GLOBAL const Position* positions,
                                      GLOBAL const u32* slots_by_id, u32 elapsed) {
  const float k = fma(progress, flat.change, flat.stiffness);
  if (flat.kind != RESTRAINT_DIHEDRAL) return flat_bottom(flat, k, displacement);
  Position places[4];
  UNROLLED
  for (u32 n = 0u; n < 4u; ++n) {
    const u32 slot = slots_by_id[replica->first_slot + flat.atoms[n]];
    if (slot == NEVER) {
      ask_for_wider_halo(replica, elapsed);
      return flat_bottom(flat, 0.0f, displacement);
    }
    places[n] = positions[slot];
  }
  return dihedral_restraint(flat, k, id, replica->box, places);
}

/* `first_virial` is the replica's. As for pairs, the virial and an atom's shares are doubled. */
FUNCTION void tally_restraint(RestraintTerm term, float energy_scale, u32 energy_total,
                              u32 first_virial, u32 slot, u32 actions, TALLY_PARAMETERS) {
  const Vector d = term.arm;
  const Vector f = times(2.0f * energy_scale, term.force);
  const float energy = energy_scale * term.energy;
  const float virial[6] = {f.x * d.x, f.y * d.y, f.z * d.z, f.x * d.y, f.x * d.z, f.y * d.z};
  if (energy == 0.0f) return;
  add_term(stripes, energy_total, slot, energy);
  if (actions & TALLY_SHARES) energies[slot] += 2.0f * energy;
  UNROLLED
  for (u32 n = 0u; n < 6u; ++n) {
    add_term(stripes, first_virial + n, slot, virial[n]);
    if (actions & TALLY_STRESS) ((GLOBAL float*)(virials + slot))[n] += virial[n];
  }
}
