/* What `real` needs when it is a plain float. Each device's prelude supplies the rest. */

typedef float real;

/* a b - c and c - a b, each rounded once. */
FUNCTION float fms(float a, float b, float c) { return fma(a, b, -c); }
FUNCTION float fnma(float a, float b, float c) { return fma(-a, b, c); }

FUNCTION float choose(bool condition, float if_true, float if_false) {
  return condition ? if_true : if_false;
}

/* A constant, or a value that is the same in every lane. */
FUNCTION real R(float value) { return value; }
