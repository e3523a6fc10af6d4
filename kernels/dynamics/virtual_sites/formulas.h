/* The sites that are not linear in their parents. */

/* A vector for each of a site's arms, or zero for one that it lacks. */
typedef struct Arms {
  Vector u, v, w;
} Arms;

/* A unit vector, and one over the length that it had. */
typedef struct Direction {
  Vector unit;
  float inverse_length;
} Direction;

FUNCTION Direction direction_of(Vector v) {
  const float length2 = norm2(v);
  const float inverse =
      choose(length2 > 0x1p-60f, reciprocal(square_root(length2 + 0x1p-90f)), 0.0f);
  const Direction direction = {times(inverse, v), inverse};
  return direction;
}

FUNCTION Vector normal_part(Vector v, Vector unit) {
  return plus_times(v, -dot_product(v, unit), unit);
}

/* Turns a force on the tip of a unit vector into one on the vector that gave it. */
FUNCTION Vector through_direction(Direction direction, Vector force) {
  return times(direction.inverse_length, normal_part(force, direction.unit));
}

/* Gives the way from the first parent to the site, and the share of the site's force that each of
   the other parents gets. */
FUNCTION Vector site_offset(SiteRecord site, Arms arms, Vector force, Arms* shares) {
  const Vector u = arms.u, v = arms.v, none = {0.0f, 0.0f, 0.0f};
  shares->u = shares->v = shares->w = none;
  switch ((enum SiteKind)site.kind) {
    case SITE_LINEAR:
      break; /* The kernels sum over its arms. */
    case SITE_ON_LINE: {
      const Direction line = direction_of(u);
      shares->u = times(site.a, through_direction(line, force));
      return times(site.a, line.unit);
    }
    case SITE_IN_PLANE: {
      const Direction line = direction_of(plus_times(u, site.a, difference(v, u)));
      const Vector pull = times(site.b, through_direction(line, force));
      shares->v = times(site.a, pull);
      shares->u = difference(pull, shares->v);
      return times(site.b, line.unit);
    }
    case SITE_AT_ANGLE: {
      const Direction line = direction_of(u);
      const Direction side = direction_of(normal_part(v, line.unit));
      const Vector pull = times(site.b, through_direction(side, force));
      const Vector turn = plus_times(times(site.a, force), -dot_product(v, line.unit), pull);
      shares->u = through_direction(line, plus_times(turn, -dot_product(pull, line.unit), v));
      shares->v = normal_part(pull, line.unit);
      return plus_times(times(site.a, line.unit), site.b, side.unit);
    }
    case SITE_OUT_OF_PLANE:
      shares->u = plus_times(times(site.a, force), site.c, cross_product(v, force));
      shares->v = plus_times(times(site.b, force), site.c, cross_product(force, u));
      return plus_times(plus_times(times(site.a, u), site.b, v), site.c, cross_product(u, v));
    case SITE_ON_NORMAL: {
      const Vector p = difference(times(site.a, v), u), q = difference(times(site.b, arms.w), u);
      const Direction normal = direction_of(cross_product(p, q));
      const Vector pull = times(site.c, through_direction(normal, force));
      const Vector on_p = cross_product(q, pull), on_q = cross_product(pull, p);
      shares->u = difference(difference(none, on_p), on_q);
      shares->v = times(site.a, on_p);
      shares->w = times(site.b, on_q);
      return times(site.c, normal.unit);
    }
  }
  return none;
}
