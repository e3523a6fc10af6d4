/* The multipoles of an atom's surroundings, up to the third degree. Each is the part of an
   Expansion with one degree l, and one radial function f. Its square is the sum over all neighbours
   j and k of f(r_j) f(r_k) times cos, cos^2 - 1/3 or cos^3 - 3/5 cos of their angle. */

/* The weight of a harmonic's sum in that square, by the addition theorem. */
FUNCTION float multipole_weight(u32 index) {
  const float weights[HARMONICS(3u)] = {1.0f,     1.0f,  1.0f,  1.0f,      1.0f / 6,  2.0f / 9,
                                        2.0f / 9, 0.5f,  0.5f,  1.0f / 90, 1.0f / 60, 1.0f / 60,
                                        0.06f,    0.06f, 0.25f, 0.25f};
  return weights[index];
}

FUNCTION real multipole_square(const real* sums, u32 l) {
  real square = R(0.0f);
  FOR_ORDERS(index, l, 3u) {
    square = fma(R(multipole_weight(index)) * sums[index], sums[index], square);
  }
  return square;
}

/* Replaces each sum with the energy's slope by it, given twice the slope by the square. */
FUNCTION void turn_into_slopes(real* sums, u32 l, real twice_by_square) {
  FOR_ORDERS(index, l, 3u) {
    sums[index] = R(multipole_weight(index)) * twice_by_square * sums[index];
  }
}
