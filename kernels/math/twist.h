/* Angles and dihedral angles. */

/* An angle, as a point that need not be on the unit circle. */
typedef struct Turn {
  float x, y;
} Turn;

/* `angle` must be within one and a half turns of zero. */
FUNCTION float within_half_a_turn(float angle) {
  return angle +
         choose(angle > 3.14159265f, -6.28318531f, choose(angle < -3.14159265f, 6.28318531f, 0.0f));
}

/* It keeps a root and a reciprocal in range, where atoms are in one place or in one line. */
FUNCTION float above_zero(float square) { return choose(square > 0x1p-60f, square, 0x1p-60f); }

/* A dihedral angle, which is pi for trans, and its gradient by each of three links. */
typedef struct Twist {
  Turn turn;
  Vector first, middle, last;
} Twist;

FUNCTION Twist twist_of(Vector a, Vector b, Vector c) {
  const Vector m = cross_product(a, b), n = cross_product(b, c);
  const float b2 = above_zero(norm2(b));
  const float length = square_root(b2);
  Twist twist;
  twist.turn.x = dot_product(m, n);
  twist.turn.y = length * dot_product(a, n);
  twist.first = times(length * reciprocal(above_zero(norm2(m))), m);
  twist.last = times(length * reciprocal(above_zero(norm2(n))), n);
  twist.middle = times(-reciprocal(b2), plus_times(times(dot_product(a, b), twist.first),
                                                   dot_product(c, b), twist.last));
  return twist;
}
