/* The rotation that best lays a reference on a structure: Horn, J. Opt. Soc. Am. A 4, 629 (1987).
   It is the quaternion of the largest eigenvalue, which Jacobi's method finds in fixed sweeps. */

FUNCTION void turn_pair(float* a, float* b, Phase turn) {
  const float first = fms(turn.cosine, *a, turn.sine * *b);
  *b = without_creep(fma(turn.sine, *a, turn.cosine * *b));
  *a = without_creep(first);
}

/* Makes the element p, q of a symmetric matrix zero. The columns of `vectors` follow. */
FUNCTION void jacobi_rotation(float* matrix, float* vectors, u32 p, u32 q) {
  const float off = 2.0f * matrix[4u * p + q], gap = matrix[5u * q] - matrix[5u * p];
  if (!(magnitude(off) > 0x1p-30f)) return;
  const float tangent = choose(gap < 0.0f, -off, off) *
                        reciprocal(magnitude(gap) + square_root(fma(gap, gap, off * off)));
  const float cosine = reciprocal(square_root(fma(tangent, tangent, 1.0f)));
  const Phase turn = {cosine, tangent * cosine};
  for (u32 k = 0u; k < 4u; ++k) {
    turn_pair(matrix + 4u * k + p, matrix + 4u * k + q, turn);
    turn_pair(vectors + 4u * k + p, vectors + 4u * k + q, turn);
  }
  for (u32 k = 0u; k < 4u; ++k) turn_pair(matrix + 4u * p + k, matrix + 4u * q + k, turn);
}

/* s[3 a + b] is the mean of the reference's component a times the structure's b. The rotation goes
   by rows. */
FUNCTION void find_rotation(const float* s, GLOBAL float* rotation) {
  float matrix[16] = {s[0] + s[4] + s[8], s[5] - s[7], s[6] - s[2], s[1] - s[3], s[5] - s[7],
                      s[0] - s[4] - s[8], s[1] + s[3], s[6] + s[2], s[6] - s[2], s[1] + s[3],
                      s[4] - s[0] - s[8], s[5] + s[7], s[1] - s[3], s[6] + s[2], s[5] + s[7],
                      s[8] - s[0] - s[4]};
  float vectors[16];
  for (u32 n = 0u; n < 16u; ++n) vectors[n] = n % 5u == 0u ? 1.0f : 0.0f;
  ROLLED
  for (u32 sweep = 0u; sweep < 6u; ++sweep) {
    UNROLLED
    for (u32 pair = 0u; pair < 16u; ++pair) {
      if (pair / 4u < pair % 4u) jacobi_rotation(matrix, vectors, pair / 4u, pair % 4u);
    }
  }
  float largest = matrix[0], w = vectors[0], x = vectors[4], y = vectors[8], z = vectors[12];
  UNROLLED
  for (u32 n = 1u; n < 4u; ++n) {
    if (!(matrix[5u * n] > largest)) continue;
    largest = matrix[5u * n];
    w = vectors[n];
    x = vectors[4u + n];
    y = vectors[8u + n];
    z = vectors[12u + n];
  }
  const float twice = 2.0f * reciprocal(w * w + x * x + y * y + z * z);
  const float rows[9] = {1.0f - twice * (y * y + z * z), twice * (x * y - w * z),
                         twice * (x * z + w * y),        twice * (x * y + w * z),
                         1.0f - twice * (x * x + z * z), twice * (y * z - w * x),
                         twice * (x * z - w * y),        twice * (y * z + w * x),
                         1.0f - twice * (x * x + y * y)};
  for (u32 n = 0u; n < 9u; ++n) rotation[n] = without_creep(rows[n]);
}
