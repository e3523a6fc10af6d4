typedef struct Complex {
  real re, im;
} Complex;

FUNCTION Complex complex_of(real re, real im) {
  Complex z = {re, im};
  return z;
}

FUNCTION Complex exchanged(Complex z) { return complex_of(z.im, z.re); }
FUNCTION Complex complex_sum(Complex a, Complex b) { return complex_of(a.re + b.re, a.im + b.im); }
FUNCTION Complex complex_gap(Complex a, Complex b) { return complex_of(a.re - b.re, a.im - b.im); }

FUNCTION Complex complex_product(Complex a, Complex b) {
  return complex_of(fms(a.re, b.re, a.im * b.im), fma(a.re, b.im, a.im * b.re));
}
