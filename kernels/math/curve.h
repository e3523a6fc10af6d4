/* A function and its derivative. */
typedef struct Curve {
  real value, slope;
} Curve;

FUNCTION Curve curve_product(Curve a, Curve b) {
  Curve product = {a.value * b.value, fma(a.slope, b.value, a.value * b.slope)};
  return product;
}

FUNCTION real greater(real a, real b) { return choose(a > b, a, b); }
FUNCTION real lesser(real a, real b) { return choose(a < b, a, b); }
