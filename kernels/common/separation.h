/* r_a - r_b. The difference wraps, which gives the nearest image below half the box's width. */
FUNCTION Vector separation(Triangle box, u32 tilted, Position a, Position b) {
  const Vector difference = {(float)(i32)(a.x - b.x), (float)(i32)(a.y - b.y),
                             (float)(i32)(a.z - b.z)};
  return transform(box, tilted, difference);
}

/* A difference of -2^31 is its own negative. Such a pair is outside any cutoff. */
FUNCTION bool half_a_box_apart(Position a, Position b) {
  return a.x - b.x == 0x80000000u || a.y - b.y == 0x80000000u || a.z - b.z == 0x80000000u;
}
