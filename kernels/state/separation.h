/* r_a - r_b. The difference wraps, which gives the nearest image below half the box's width. */
FUNCTION Vector separation(BoxMatrix box, u32 tilted, Position a, Position b) {
  const Vector fractions = {(float)(i32)(a.x - b.x), (float)(i32)(a.y - b.y),
                            (float)(i32)(a.z - b.z)};
  return image_of(box, tilted, fractions);
}

/* For atoms that may be any distance apart. */
FUNCTION Vector nearest_separation(BoxMatrix box, Position a, Position b) {
  if (box.xy == 0.0f && box.xz == 0.0f && box.yz == 0.0f) return separation(box, 1u, a, b);
  return separation(box, SKEWED, a, b);
}

/* A difference of -2^31 is its own negative. Such a pair is outside the cutoff, unless the box is
 * SKEWED. */
FUNCTION bool half_a_box_apart(Position a, Position b) {
  return a.x - b.x == 0x80000000u || a.y - b.y == 0x80000000u || a.z - b.z == 0x80000000u;
}

/* Times `scale`. */
FUNCTION BoxMatrix inverse_of(BoxMatrix m, float scale) {
  const float x = reciprocal(m.xx), y = reciprocal(m.yy), z = reciprocal(m.zz);
  const float xy = m.xy * y, xz = m.xz * z, yz = m.yz * z;
  const float sx = scale * x, sy = scale * y;
  const BoxMatrix inverse = {sx, sy, scale * z, -xy * sx, fms(xy, yz, xz) * sx, -yz * sy};
  return inverse;
}

FUNCTION Vector in_quanta(Force force) {
  const Vector quanta = {(float)force.x, (float)force.y, (float)force.z};
  return quanta;
}
