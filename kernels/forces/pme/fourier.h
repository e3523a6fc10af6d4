/* Fourier transforms with one order of operations on every device: Stockham's algorithm, which
   needs no reordering, with the radices 4, 2, 3, 5 and 7. An inverse is the same with re and im
   exchanged before and after. */

#include "math/complex.h"

FUNCTION Complex rotated(Complex z, MeshWave w) {
  return complex_product(z, complex_of(R(w.re), R(w.im)));
}

/* Of the next pass, when the passes so far have left this much of the length. */
FUNCTION u32 radix_for(u32 rest) {
  return rest % 4u == 0u   ? 4u
         : rest % 2u == 0u ? 2u
         : rest % 3u == 0u ? 3u
         : rest % 5u == 0u ? 5u
                           : 7u;
}

/* `roots` are those of unity, `step` apart. */
FUNCTION void small_transform(u32 radix, Complex* v, LOCAL const MeshWave* roots, u32 step) {
  if (radix == 2u) {
    Complex first = v[0];
    v[0] = complex_sum(first, v[1]);
    v[1] = complex_gap(first, v[1]);
  } else if (radix == 4u) {
    Complex a = complex_sum(v[0], v[2]), b = complex_gap(v[0], v[2]);
    Complex c = complex_sum(v[1], v[3]), d = complex_gap(v[1], v[3]);
    v[0] = complex_sum(a, c);
    v[1] = complex_of(b.re + d.im, b.im - d.re);
    v[2] = complex_gap(a, c);
    v[3] = complex_of(b.re - d.im, b.im + d.re);
  } else {
    Complex first = v[0], sums[3], gaps[3];
    UNROLLED
    for (u32 k = 0u; k < radix / 2u; ++k) {
      sums[k] = complex_sum(v[k + 1u], v[radix - 1u - k]);
      gaps[k] = complex_gap(v[k + 1u], v[radix - 1u - k]);
      v[0] = complex_sum(v[0], sums[k]);
    }
    UNROLLED
    for (u32 m = 1u; m <= radix / 2u; ++m) {
      Complex even = first, odd = complex_of(R(0.0f), R(0.0f));
      UNROLLED
      for (u32 k = 0u; k < radix / 2u; ++k) {
        const MeshWave w = roots[m * (k + 1u) % radix * step];
        even = complex_of(fma(R(w.re), sums[k].re, even.re), fma(R(w.re), sums[k].im, even.im));
        odd = complex_of(fma(R(w.im), gaps[k].re, odd.re), fma(R(w.im), gaps[k].im, odd.im));
      }
      v[m] = complex_of(even.re - odd.im, even.im + odd.re);
      v[radix - m] = complex_of(even.re + odd.im, even.im - odd.re);
    }
  }
}

/* One pass over a line of n points, which lie `stride` apart. It merges transforms of `span`
 * points. */
typedef struct FourierPass {
  u32 radix, span;
  u32 count;  /* of its butterflies: n / radix */
  u32 blocks; /* count / span */
  u32 stride;
} FourierPass;

FUNCTION FourierPass pass_after(u32 span, u32 n, u32 stride) {
  const u32 radix = radix_for(n / span);
  const FourierPass pass = {radix, span, n / radix, n / radix / span, stride};
  return pass;
}

/* Butterfly j of a pass, with k = j % span. `radix` is the pass's, as a literal. */
FUNCTION void butterfly_of(u32 radix, FourierPass pass, u32 j, u32 k, LOCAL const Complex* from,
                           LOCAL Complex* to, LOCAL const MeshWave* roots) {
  Complex v[7];
  UNROLLED
  for (u32 r = 0u; r < radix; ++r) {
    v[r] = from[(j + r * pass.count) * pass.stride];
    if (r > 0u && pass.span > 1u) v[r] = rotated(v[r], roots[r * k * pass.blocks]);
  }
  small_transform(radix, v, roots, pass.count);
  UNROLLED
  for (u32 r = 0u; r < radix; ++r) to[((j - k) * radix + k + r * pass.span) * pass.stride] = v[r];
}

/* Two real rows are transformed as one complex one. From its modes k and n - k, these give twice
   the mode k of each row. */
FUNCTION Complex first_row_mode(Complex z, Complex mirror) {
  return complex_of(z.re + mirror.re, z.im - mirror.im);
}
FUNCTION Complex second_row_mode(Complex z, Complex mirror) {
  return complex_of(z.im + mirror.im, mirror.re - z.re);
}

/* The way back: mode k of the complex row, from the rows' modes at the lesser of k and n - k. */
FUNCTION Complex joined_mode(Complex a, Complex b, u32 k, u32 n) {
  if (k == 0u || 2u * k == n) return complex_of(a.re, b.re);
  if (2u * k < n) return complex_of(a.re - b.im, a.im + b.re);
  return complex_of(a.re + b.im, b.re - a.im);
}
