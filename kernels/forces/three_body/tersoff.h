/* Tersoff, Phys. Rev. B 37, 6991 (1988) and 39, 5566 (1989), with LAMMPS's parameters:
     E_i = 1/2 sum_j f_C(r_ij) [A exp(-lambda1 r_ij) - b_ij B exp(-lambda2 r_ij)]
     b_ij = (1 + (beta zeta_ij)^n)^(-1 / 2n)
     zeta_ij = sum_k f_C(r_ik) g(theta_ijk) exp((lambda3 (r_ij - r_ik))^m)
   One variant hands over to the ZBL repulsion at short distances. The modified form of Kumagai,
   Izumi, Hara and Sakai, Comput. Mater. Sci. 39, 457 (2007), has another f_C and g, and an outer
   power of its own in b. */

/* The parts of a triplet. */
enum TersoffPart {
  TERSOFF_RADIAL,  /* R + D, 1 / 2D, lambda3, m */
  TERSOFF_ANGULAR, /* gamma, gamma c^2 / d^2, d^2, cos(theta0) */
  TERSOFF_PAIR,    /* A, lambda1, B, lambda2 */
  TERSOFF_ORDER,   /* beta, n, the outer power 1 / 2n, and the product of those two */
  TERSOFF_VARIANT  /* ZBL: Z_i Z_j e^2, 1 / a, and the switch's middle and steepness. Modified: c4,
                      c5, c0 */
};

/* f_C, as the square of a sine, which keeps its digits near the cutoff. If that is u, the modified
   form's is 3 u^2 - 2 u^3. */
FUNCTION Curve tersoff_cutoff(u32 variant, real end, real inverse_width, real r) {
  const real x = (end - r) * inverse_width;
  Curve cutoff = {choose(x > R(0.0f), R(1.0f), R(0.0f)), R(0.0f)};
  const Mask fades = both(x > R(0.0f), x < R(1.0f));
  if (any_of(fades)) {
    const real sine = quarter_sine(x);
    cutoff.value = choose(fades, sine * sine, cutoff.value);
    cutoff.slope =
        choose(fades, R(-3.14159265f) * inverse_width * sine * quarter_sine(R(1.0f) - x), R(0.0f));
    if (variant == THREE_BODY_TERSOFF_MOD) {
      const real u = cutoff.value;
      cutoff.value = u * u * fnma(R(2.0f), u, R(3.0f));
      cutoff.slope = R(6.0f) * u * (R(1.0f) - u) * cutoff.slope;
    }
  }
  return cutoff;
}

/* g = gamma (1 + c^2 / d^2 - c^2 / (d^2 + x^2)), without that difference. */
FUNCTION Curve tersoff_angular(real gamma, real gamma_c2_over_d2, real d2, real x) {
  const real inverse = reciprocal(fma(x, x, d2));
  const real part = gamma_c2_over_d2 * x * inverse;
  Curve g = {fma(part, x, gamma), (part + part) * (d2 * inverse)};
  return g;
}

/* g = c1 + c2 x^2 / (c3 + x^2) (1 + c4 exp(-c5 x^2)). The first part has c1, c2 and c3. */
FUNCTION Curve modified_angular(Cubics first, Cubics second, real x) {
  const real bump =
      second.c0 * bounded_exponential(greater(negative(second.c1) * x * x, R(-LARGEST_EXPONENT)));
  Curve factor = {R(1.0f) + bump, R(-2.0f) * second.c1 * x * bump};
  Curve g = curve_product(tersoff_angular(R(0.0f), first.c1, first.c2, x), factor);
  g.value = g.value + first.c0;
  return g;
}

/* A Fermi function, which rises from 0 to 1 as the ZBL repulsion hands over, and the part of that
   repulsion which is left. */
typedef struct Handover {
  Curve fermi, repulsion;
} Handover;

FUNCTION Handover zbl_handover(Cubics zbl, real r, real inverse_r) {
  const real tail = bounded_exponential(
      lesser(greater(zbl.c3 * (zbl.c2 - r), R(-LARGEST_EXPONENT)), R(LARGEST_EXPONENT)));
  const real fermi = reciprocal(R(1.0f) + tail);
  const real slope = zbl.c3 * fermi * (tail * fermi);
  Curve left = {zbl.c0 * (tail * fermi), negative(zbl.c0) * slope};
  Curve phi = {R(0.0f), R(0.0f)};
  phi = plus_screening_term(phi, R(0.1818f), R(3.2f) * zbl.c1, r);
  phi = plus_screening_term(phi, R(0.5099f), R(0.9423f) * zbl.c1, r);
  phi = plus_screening_term(phi, R(0.2802f), R(0.4029f) * zbl.c1, r);
  phi = plus_screening_term(phi, R(0.02817f), R(0.2016f) * zbl.c1, r);
  Handover handover = {{fermi, slope}, curve_product(left, over_distance(phi, inverse_r))};
  return handover;
}

FUNCTION Curve tersoff_screening(real lambda3, real m, real difference) {
  Curve screening = {R(1.0f), R(0.0f)};
  if (!any_of(magnitude(lambda3) > R(0.0f))) return screening;
  const real x = lambda3 * difference;
  const real power = choose(m > R(2.0f), x * x, R(1.0f));
  const real exponent = power * x;
  const Mask free = magnitude(exponent) < R(LARGEST_EXPONENT);
  screening.value = bounded_exponential(
      choose(free, exponent, choose(x > R(0.0f), R(LARGEST_EXPONENT), R(-LARGEST_EXPONENT))));
  screening.slope = choose(free, screening.value * (m * lambda3) * power, R(0.0f));
  return screening;
}

/* Through logarithms, because (beta zeta)^n leaves the range of a float. */
FUNCTION Curve tersoff_bond_order(Cubics powers, real zeta) {
  const real beta = powers.c0, n = powers.c1;
  const Mask screened = both(zeta > R(0x1p-60f), beta > R(0.0f));
  const real power = n * logarithm(beta * zeta);
  const real lesser = bounded_exponential(choose(magnitude(power) < R(LARGEST_EXPONENT),
                                                 negative(magnitude(power)), R(-LARGEST_EXPONENT)));
  const real sum = R(1.0f) + lesser;
  const Mask large = power > R(0.0f);
  const real value =
      exponential(negative(powers.c2) * (choose(large, power, R(0.0f)) + logarithm(sum)));
  const real slope =
      negative(powers.c3) * value * choose(large, R(1.0f), lesser) * reciprocal(sum * zeta);
  Curve order = {choose(screened, value, R(1.0f)), choose(screened, slope, R(0.0f))};
  return order;
}

/* With its gradient by the bond's own neighbour: so much along it, and `across` over its length. */
typedef struct Zeta {
  real value, along;
  Vector across;
} Zeta;

/* Leaves the gradient by the other neighbour in that bond. */
FUNCTION void add_to_zeta(u32 variant, Zeta* zeta, const Bond* own, Bond* other,
                          const Triplets* triplets) {
  Cubics radial = triplet_part(triplets, own->element, other->element, TERSOFF_RADIAL);
  Cubics angular = triplet_part(triplets, own->element, other->element, TERSOFF_ANGULAR);
  const real cosine = dot_product(own->unit, other->unit);
  Curve cutoff = tersoff_cutoff(variant, radial.c0, radial.c1, other->length);
  const real x = cosine - angular.c3;
  Curve g =
      variant == THREE_BODY_TERSOFF_MOD
          ? modified_angular(
                angular, triplet_part(triplets, own->element, other->element, TERSOFF_VARIANT), x)
          : tersoff_angular(angular.c0, angular.c1, angular.c2, x);
  Curve screening = tersoff_screening(radial.c2, radial.c3, own->length - other->length);
  const real weight = cutoff.value * screening.value;
  const real by_cosine = weight * g.slope;
  const real by_length = cutoff.value * screening.slope * g.value;
  zeta->value = fma(weight, g.value, zeta->value);
  zeta->along = zeta->along + fnma(by_cosine * own->inverse_length, cosine, by_length);
  zeta->across = plus_times(zeta->across, by_cosine, other->unit);
  other->second = by_cosine * other->inverse_length;
  other->first =
      fnma(other->second, cosine, fms(cutoff.slope * screening.value, g.value, by_length));
}

FUNCTION real tersoff(u32 variant, Bond* bonds, u32 count, const Triplets* triplets) {
  const real zero = R(0.0f);
  real energy = zero;
  UNROLLED
  for (u32 j = 0u; j < count; ++j) {
    Bond own = bonds[j];
    Cubics radial = triplet_part(triplets, own.element, own.element, TERSOFF_RADIAL);
    const Mask inside = own.length < radial.c0;
    if (!any_of(inside)) continue;

    Zeta zeta = {zero, zero, {zero, zero, zero}};
    UNROLLED
    for (u32 n = 1u; n < count; ++n)
      add_to_zeta(variant, &zeta, &own, bonds + (n <= j ? n - 1u : n), triplets);

    Cubics pair = triplet_part(triplets, own.element, own.element, TERSOFF_PAIR);
    Cubics powers = triplet_part(triplets, own.element, own.element, TERSOFF_ORDER);
    Curve cutoff = tersoff_cutoff(variant, radial.c0, radial.c1, own.length);
    if (variant == THREE_BODY_TERSOFF_ZBL) {
      Handover handover =
          zbl_handover(triplet_part(triplets, own.element, own.element, TERSOFF_VARIANT),
                       own.length, own.inverse_length);
      cutoff = curve_product(cutoff, handover.fermi);
      energy = energy + choose(inside, handover.repulsion.value, zero);
      bonds[j].gradient =
          plus_times(bonds[j].gradient, choose(inside, handover.repulsion.slope, zero), own.unit);
    }
    Curve order = tersoff_bond_order(powers, zeta.value);
    const real repulsion =
        choose(inside, pair.c0 * exponential(negative(pair.c1) * own.length), zero);
    const real attraction =
        choose(inside, pair.c2 * exponential(negative(pair.c3) * own.length), zero);
    real uncut = fnma(order.value, attraction, repulsion);
    if (variant == THREE_BODY_TERSOFF_MOD)
      uncut = uncut + triplet_part(triplets, own.element, own.element, TERSOFF_VARIANT).c2;
    const real uncut_slope = fms(order.value * attraction, pair.c3, repulsion * pair.c1);
    const real by_zeta = negative(cutoff.value) * attraction * order.slope;
    energy = fma(cutoff.value, uncut, energy);
    add_gradient(bonds + j,
                 fma(by_zeta, zeta.along, fma(cutoff.slope, uncut, cutoff.value * uncut_slope)),
                 by_zeta * own.inverse_length, zeta.across);
    UNROLLED
    for (u32 n = 1u; n < count; ++n) {
      Bond* other = bonds + (n <= j ? n - 1u : n);
      add_gradient(other, by_zeta * other->first, by_zeta * other->second, own.unit);
    }
  }
  return energy;
}
