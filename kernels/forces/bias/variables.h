/* Collective variables. A point is the weighted centre of its members, with their images, so it
   moves smoothly through the box's faces. Vectors between points go to the nearest image. The
   arrays here are those of one replica. */

FUNCTION i64 in_variable_quanta(float value) {
  const float quanta = value * (1.0f / VARIABLE_QUANTUM);
  return round_to_i64(choose(magnitude(quanta) < 0x1p62f, quanta, 0x1p62f));
}

FUNCTION float from_variable_quanta(i64 sum) { return (float)sum * VARIABLE_QUANTUM; }

FUNCTION float share_of(Member member) { return (float)member.weight * 0x1p-32f; }

/* The sum of the fractions may use all 64 bits. */
FUNCTION void add_to_point(GLOBAL VariableSums* own, Member member, Unwrapped place) {
  const i64 parts[3] = {place.x, place.y, place.z};
  UNROLLED
  for (u32 axis = 0u; axis < 3u; ++axis) {
    accumulate(own->fractions + 3u * member.point + axis,
               (i64)((u64)member.weight * (u32)parts[axis]));
    accumulate(own->images + 3u * member.point + axis, member.weight * (parts[axis] >> 32));
  }
}

FUNCTION Unwrapped centre_of(GLOBAL const VariableSums* own, u32 point) {
  GLOBAL const i64* fractions = own->fractions + 3u * point;
  GLOBAL const i64* images = own->images + 3u * point;
  const Unwrapped centre = {images[0] + (i64)((u64)fractions[0] >> 32),
                            images[1] + (i64)((u64)fractions[1] >> 32),
                            images[2] + (i64)((u64)fractions[2] >> 32)};
  return centre;
}

FUNCTION Vector from_centre(BIAS_PARAMETERS, u32 replica_number, Member member) {
  return way_between(replicas[replica_number].box, centre_of(sums + member.variable, 0u),
                     place_of_named(NAMED_ARGUMENTS, replica_number, member.name));
}

FUNCTION void add_to_covariance(BIAS_PARAMETERS, u32 replica_number, u32 number) {
  const Member member = members[number];
  const Vector d = times(share_of(member), from_centre(BIAS_ARGUMENTS, replica_number, member));
  const Vector own = {reference[number].x, reference[number].y, reference[number].z};
  for (u32 n = 0u; n < 9u; ++n)
    accumulate(sums[member.variable].moments + n,
               in_variable_quanta(component(own, n / 3u) * component(d, n % 3u)));
}

/* How far a member is from its place in the fitted reference. For a gyration, that is the centre.
 */
FUNCTION Vector residual_of(BIAS_PARAMETERS, u32 replica_number, u32 number) {
  const Member member = members[number];
  const Vector d = from_centre(BIAS_ARGUMENTS, replica_number, member);
  if (variables[member.variable].kind != VARIABLE_RMSD) return d;
  GLOBAL const float* r = measured[member.variable].rotation;
  const ReferencePlace p = reference[number];
  const Vector fitted = {fma(r[0], p.x, fma(r[1], p.y, r[2] * p.z)),
                         fma(r[3], p.x, fma(r[4], p.y, r[5] * p.z)),
                         fma(r[6], p.x, fma(r[7], p.y, r[8] * p.z))};
  return difference(d, fitted);
}

FUNCTION bool is_shape(u32 kind) { return kind == VARIABLE_GYRATION || kind == VARIABLE_RMSD; }

/* The ratio of two geometric sums, which has no pole at x = 1. */
FUNCTION Curve contact_at(Contact contact, float r) {
  const float x =
      choose(r > contact.d0, without_creep((r - contact.d0) * contact.inverse_r0), 0.0f);
  Curve over = {0.0f, 0.0f}, under = {0.0f, 0.0f};
  for (u32 k = 0u; k < contact.m; ++k) {
    under.slope = fma(under.slope, x, under.value);
    under.value = fma(under.value, x, 1.0f);
    if (k + 1u == contact.n) over = under;
  }
  const float inverse = reciprocal(under.value), ratio = over.value * inverse;
  const Curve curve = {
      fma(ratio, contact.stretch, contact.shift),
      choose(x > 0.0f,
             fnma(ratio, under.slope, over.slope) * inverse * contact.stretch * contact.inverse_r0,
             0.0f)};
  return curve;
}

FUNCTION Force gradient_in_quanta(Vector g) {
  const Force quanta = {in_variable_quanta(g.x), in_variable_quanta(g.y), in_variable_quanta(g.z)};
  return quanta;
}

/* A member of the first point takes its pairs with the second or, if there is none, with the
   members before it. */
FUNCTION void add_contacts(BIAS_PARAMETERS, u32 replica_number, u32 number) {
  const Member member = members[number];
  GLOBAL const Variable* variable = variables + member.variable;
  if (variable->kind != VARIABLE_COORDINATION || member.point > 0u) return;
  const Position self = position_of_named(NAMED_ARGUMENTS, replica_number, member.name);
  const u32 end = variable->points > 1u ? variable->starts[2] : number;
  TallyParts parts = parts_with_energy(0.0f);
  Force own = {0, 0, 0};
  for (u32 other = variable->starts[variable->points - 1u]; other < end; ++other) {
    const Vector d = nearest_separation(
        replicas[replica_number].box,
        position_of_named(NAMED_ARGUMENTS, replica_number, members[other].name), self);
    if (members[other].name == member.name || !(norm2(d) < variable->contact.cutoff2)) continue;
    const float r = square_root(apart(norm2(d)));
    const Curve curve = contact_at(variable->contact, r);
    const Vector gradient = times(without_creep(curve.slope * reciprocal(r)), d);
    add_force(contacts + other, gradient_in_quanta(gradient));
    own = force_sum(own, negated_force(gradient_in_quanta(gradient)));
    parts = plus_virial(parts, d, gradient);
    parts.at[0] += curve.value;
  }
  add_force(contacts + number, own);
  accumulate(&sums[member.variable].total, in_variable_quanta(parts.at[0]));
  for (u32 n = 1u; n < TALLY_PARTS; ++n)
    accumulate(sums[member.variable].moments + n - 1u, in_variable_quanta(parts.at[n]));
}

/* A function of the links from each point to the next. */
FUNCTION ChainTerm chain_variable(u32 kind, Vector direction, const Vector* links) {
  const Vector none = {0.0f, 0.0f, 0.0f};
  ChainTerm term = {{direction, none, none, none}, dot_product(direction, links[0]), false};
  if (kind == VARIABLE_DISTANCE) {
    term.energy = square_root(above_zero(norm2(links[0])));
    term.gradients[0] = times(reciprocal(term.energy), links[0]);
  } else if (kind == VARIABLE_ANGLE) {
    const Bend angle = bend_of(links[0], links[1]);
    term.energy = arc_tangent(angle.turn.y, angle.turn.x);
    set_bend(term.gradients, 1.0f, angle, links[0], links[1]);
  } else if (kind == VARIABLE_DIHEDRAL) {
    const Twist twist = twist_of(links[0], links[1], links[2]);
    term.energy = arc_tangent(twist.turn.y, twist.turn.x);
    term.gradients[0] = none;
    add_twist(term.gradients, 1.0f, twist);
  }
  return term;
}

FUNCTION void measure_points(BIAS_PARAMETERS, u32 replica_number, u32 number) {
  GLOBAL const Variable* variable = variables + number;
  const BoxMatrix box = replicas[replica_number].box;
  const Vector direction = {variable->direction[0], variable->direction[1], variable->direction[2]};
  Vector links[MOST_POINTS - 1u];
  UNROLLED
  for (u32 n = 0u; n < MOST_POINTS - 1u; ++n)
    links[n] = nearest_separation(box, wrapped(centre_of(sums + number, n + 1u)),
                                  wrapped(centre_of(sums + number, n)));
  if (variable->kind == VARIABLE_POSITION) {
    const Unwrapped centre = centre_of(sums + number, 0u);
    const Vector fractions = {(float)centre.x + settings->offset[0],
                              (float)centre.y + settings->offset[1],
                              (float)centre.z + settings->offset[2]};
    links[0] = transform(box, 1u, fractions);
  }
  const ChainTerm term = chain_variable(variable->kind, direction, links);
  TallyParts parts = parts_with_energy(0.0f);
  Vector before = {0.0f, 0.0f, 0.0f};
  UNROLLED
  for (u32 n = 0u; n < MOST_POINTS; ++n) {
    measured[number].gradients[n] =
        variable->kind == VARIABLE_POSITION ? direction : difference(before, term.gradients[n]);
    before = term.gradients[n];
    if (n < MOST_POINTS - 1u) parts = plus_virial(parts, links[n], before);
  }
  measured[number].value = term.energy;
  for (u32 n = 0u; n < TALLY_PARTS; ++n) measured[number].virial[n] = parts.at[n];
}

/* Follows all sums. The members of a shape add their own virial. */
FUNCTION void measure_variable(BIAS_PARAMETERS, u32 replica_number, u32 number) {
  const u32 kind = variables[number].kind;
  const float total = from_variable_quanta(sums[number].total);
  measured[number].slope = 0.0f;
  if (kind != VARIABLE_COORDINATION && !is_shape(kind)) {
    measure_points(BIAS_ARGUMENTS, replica_number, number);
    return;
  }
  measured[number].value = is_shape(kind) ? square_root(above_zero(total)) : total;
  for (u32 n = 1u; n < TALLY_PARTS; ++n)
    measured[number].virial[n] =
        is_shape(kind) ? 0.0f : from_variable_quanta(sums[number].moments[n - 1u]);
}

/* Of its variable, by the member's position. */
FUNCTION Vector member_gradient(BIAS_PARAMETERS, u32 replica_number, u32 number) {
  const Member member = members[number];
  GLOBAL const Measured* own = measured + member.variable;
  const u32 kind = variables[member.variable].kind;
  if (kind == VARIABLE_COORDINATION) return times(VARIABLE_QUANTUM, in_quanta(contacts[number]));
  if (!is_shape(kind)) return times(share_of(member), own->gradients[member.point]);
  /* At zero, an RMSD has no direction, and its residuals are only rounding. */
  return times(own->value > 0x1p-12f ? share_of(member) * reciprocal(own->value) : 0.0f,
               residual_of(BIAS_ARGUMENTS, replica_number, number));
}
