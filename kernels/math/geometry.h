typedef struct Vector {
  real x, y, z;
} Vector;

/* A value of `tilted` for a box in which the cutoff reaches over half of a width, as it may in a
   rhombic dodecahedron. The nearest image must then be searched for. */
#define SKEWED 2u

/* With no tilt, both branches give the same values. */
FUNCTION Vector transform(BoxMatrix matrix, u32 tilted, Vector v) {
  Vector result;
  result.x = R(matrix.xx) * v.x;
  result.y = R(matrix.yy) * v.y;
  result.z = R(matrix.zz) * v.z;
  if (tilted) {
    result.x = fma(R(matrix.xz), v.z, fma(R(matrix.xy), v.y, result.x));
    result.y = fma(R(matrix.yz), v.z, result.y);
  }
  return result;
}

FUNCTION real dot_product(Vector a, Vector b) { return fma(a.z, b.z, fma(a.y, b.y, a.x * b.x)); }
FUNCTION real norm2(Vector v) { return fma(v.z, v.z, fma(v.y, v.y, v.x * v.x)); }

/* The whole number that is nearest to a small one. */
FUNCTION real nearest_whole(real x) { return (x + R(0x1.8p23f)) - R(0x1.8p23f); }

/* The shortest image of a difference of fractions, if that is shorter than the box's yy and zz. It
   then lies in one of the two nearest layers of images, and there in one of the two nearest rows.
   Each fraction is rounded once, so the image that `transform` gives has the same bits here. */
FUNCTION Vector nearest_image(BoxMatrix box, Vector fractions) {
  const real whole = R(0x1p32f);
  const real per_a = R(0x1p-32f) * reciprocal(R(box.xx)),
             per_b = R(0x1p-32f) * reciprocal(R(box.yy));
  Vector nearest = transform(box, 1u, fractions);
  real least = norm2(nearest);
  UNROLLED
  for (u32 layer = 0u; layer < 2u; ++layer) {
    Vector f = fractions;
    if (layer > 0u) f.z = f.z + choose(f.z < R(0.0f), whole, negative(whole));
    const real rows = per_b * fma(R(box.yz), f.z, R(box.yy) * f.y);
    UNROLLED
    for (u32 row = 0u; row < 2u; ++row) {
      real shift = nearest_whole(rows);
      if (row > 0u) shift = shift + choose(rows < shift, R(-1.0f), R(1.0f));
      f.x = fractions.x;
      f.y = fnma(shift, whole, fractions.y);
      f.x = fnma(nearest_whole(per_a * transform(box, 1u, f).x), whole, f.x);
      const Vector d = transform(box, 1u, f);
      const real r2 = norm2(d);
      nearest.x = choose(r2 < least, d.x, nearest.x);
      nearest.y = choose(r2 < least, d.y, nearest.y);
      nearest.z = choose(r2 < least, d.z, nearest.z);
      least = choose(r2 < least, r2, least);
    }
  }
  return nearest;
}

/* `tilted` may be SKEWED here. */
FUNCTION Vector image_of(BoxMatrix box, u32 tilted, Vector fractions) {
  if (tilted == SKEWED) return nearest_image(box, fractions);
  return transform(box, tilted, fractions);
}
