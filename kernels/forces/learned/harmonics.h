/* Sums of radial functions times spherical harmonics, and their gradients. The harmonics here are
   the polynomials Q_lm(z) times the real or the imaginary part of (x + iy)^m, on the unit sphere.
   Q_lm is the m-th derivative of Legendre's P_l, times (l - m)! / (2m - 1)!!, so that its
   recurrence has whole coefficients. The host has the factors that normalise them. */

typedef struct Harmonics {
  u32 degree;
  real *values, *polar;  /* by HARMONIC_INDEX */
  real *cosines, *sines; /* the parts of (x + iy)^m */
} Harmonics;

#define FOR_ORDERS(index, l, degree) FOR_PART(index, (l) * (l), HARMONICS(l), HARMONICS(degree))

#define DECLARE_HARMONICS(name, degree)                  \
  PRIVATE_ARRAY(real, name##_values, HARMONICS(degree)); \
  PRIVATE_ARRAY(real, name##_polar, HARMONICS(degree));  \
  PRIVATE_ARRAY(real, name##_cosines, (degree) + 1u);    \
  PRIVATE_ARRAY(real, name##_sines, (degree) + 1u);      \
  const Harmonics name = {degree, name##_values, name##_polar, name##_cosines, name##_sines}

FUNCTION void evaluate_harmonics(Harmonics h, Vector unit) {
  real cosine = R(1.0f), sine = R(0.0f);
  UNROLLED
  for (u32 m = 0u; m <= h.degree; ++m) {
    h.cosines[m] = cosine;
    h.sines[m] = sine;
    real before = R(0.0f), polar = R(1.0f);
    FOR_PART(l, m, h.degree + 1u, h.degree + 1u) {
      const u32 index = HARMONIC_INDEX(l, m);
      h.polar[index] = polar;
      h.values[index] = polar * cosine;
      if (m > 0u) h.values[index + 1u] = polar * sine;
      const real height = R((float)(2u * l + 1u)) * unit.z;
      const real next = l == m ? height : fms(height, polar, R((float)(l * l - m * m)) * before);
      before = polar;
      polar = next;
    }
    const real turned = m == 0u ? unit.x : fms(unit.x, cosine, unit.y * sine);
    sine = m == 0u ? unit.y : fma(unit.x, sine, unit.y * cosine);
    cosine = turned;
  }
}

/* The gradient of the sum of the harmonics times their weights, along the sphere. */
FUNCTION Vector sphere_gradient(Harmonics h, const real* weights, Vector unit) {
  Vector sum = {R(0.0f), R(0.0f), R(0.0f)};
  UNROLLED
  for (u32 m = 0u; m <= h.degree; ++m) {
    real even = R(0.0f), odd = R(0.0f), even_slope = R(0.0f), odd_slope = R(0.0f);
    FOR_PART(l, m, h.degree + 1u, h.degree + 1u) {
      const u32 index = HARMONIC_INDEX(l, m);
      if (m > 0u) {
        even = fma(h.polar[index], weights[index], even);
        odd = fma(h.polar[index], weights[index + 1u], odd);
      }
      if (l == m) continue;
      const real slope = R((float)((l - m) * (2u * m + 1u))) * h.polar[HARMONIC_INDEX(l, m + 1u)];
      even_slope = fma(slope, weights[index], even_slope);
      if (m > 0u) odd_slope = fma(slope, weights[index + 1u], odd_slope);
    }
    sum.z = fma(even_slope, h.cosines[m], sum.z);
    if (m == 0u) continue;
    sum.z = fma(odd_slope, h.sines[m], sum.z);
    sum.x = fma(R((float)m), fma(even, h.cosines[m - 1u], odd * h.sines[m - 1u]), sum.x);
    sum.y = fma(R((float)m), fms(odd, h.cosines[m - 1u], even * h.sines[m - 1u]), sum.y);
  }
  return plus_times(sum, negative(dot_product(sum, unit)), unit);
}

/* A block of sums over neighbours: for each of `count` radial functions, one for each harmonic. */
typedef struct Expansion {
  real* sums;
  u32 count;
  u32 lowest;     /* degree */
  bool by_degree; /* true if each degree has radial functions of its own */
} Expansion;

FUNCTION u32 radial_index(Expansion block, Harmonics h, u32 n, u32 l) {
  return block.by_degree ? n * (h.degree + 1u) + l : n;
}

FUNCTION void add_to_expansion(Expansion block, Harmonics h, const real* radials) {
  UNROLLED
  for (u32 n = 0u; n < block.count; ++n) {
    real* sums = block.sums + n * HARMONICS(h.degree);
    UNROLLED
    for (u32 l = block.lowest; l <= h.degree; ++l) {
      const real radial = radials[radial_index(block, h, n, l)];
      FOR_ORDERS(index, l, h.degree) { sums[index] = fma(radial, h.values[index], sums[index]); }
    }
  }
}

/* Returns the gradient by a neighbour, where the block holds the slope of the energy by each sum.
   `weights` is room for a value of each harmonic. */
FUNCTION Vector expansion_gradient(Expansion block, Harmonics h, const real* radials,
                                   const real* radial_slopes, const Neighbor* neighbor,
                                   real* weights) {
  fill_with_zeros(weights, HARMONICS(h.degree));
  real outward = R(0.0f);
  UNROLLED
  for (u32 n = 0u; n < block.count; ++n) {
    const real* slopes = block.sums + n * HARMONICS(h.degree);
    UNROLLED
    for (u32 l = block.lowest; l <= h.degree; ++l) {
      const u32 function = radial_index(block, h, n, l);
      const real radial = radials[function];
      real angular = R(0.0f);
      FOR_ORDERS(index, l, h.degree) {
        const real slope = slopes[index];
        angular = fma(slope, h.values[index], angular);
        weights[index] = fma(slope, radial, weights[index]);
      }
      outward = fma(radial_slopes[function], angular, outward);
    }
  }
  return plus_times(times(outward, neighbor->unit), neighbor->inverse_distance,
                    sphere_gradient(h, weights, neighbor->unit));
}
