/* What the potentials share in which an atom's energy is a function of all its bonds. They take the
   bonds in the order of the neighbours' ids, so their float sums are the same everywhere. Each
   gives the atom's energy, and adds to each bond the gradient by that neighbour's position. */

typedef struct Bond {
  Vector unit; /* toward the neighbour */
  float length, inverse_length;
  u32 element;
  Vector gradient;
  float first, second; /* for the formula to keep things in */
} Bond;

/* A function and its derivative. */
typedef struct Curve {
  float value, slope;
} Curve;

FUNCTION float dot_product(Vector a, Vector b) { return fma(a.z, b.z, fma(a.y, b.y, a.x * b.x)); }

FUNCTION Vector plus_scaled(Vector sum, float weight, Vector v) {
  sum.x = fma(weight, v.x, sum.x);
  sum.y = fma(weight, v.y, sum.y);
  sum.z = fma(weight, v.z, sum.z);
  return sum;
}

/* Adds so much along the bond, and so much of another vector. */
FUNCTION void add_gradient(Bond* bond, float along, float across, Vector other) {
  bond->gradient = plus_scaled(plus_scaled(bond->gradient, along, bond->unit), across, other);
}

/* Past this, exponents are held, so that products of exponentials stay normal numbers. */
#define LARGEST_EXPONENT 36.0f
