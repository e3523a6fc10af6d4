/* Tersoff, Phys. Rev. B 37, 6991 (1988) and 39, 5566 (1989), with LAMMPS's parameters:
     E_i = 1/2 sum_j f_C(r_ij) [A exp(-lambda1 r_ij) - b_ij B exp(-lambda2 r_ij)]
     b_ij = (1 + (beta zeta_ij)^n)^(-1 / 2n)
     zeta_ij = sum_k f_C(r_ik) g(theta_ijk) exp((lambda3 (r_ij - r_ik))^m) */

/* f_C, as the square of a sine, which keeps its digits near the cutoff. */
FUNCTION Curve tersoff_cutoff(GLOBAL const TersoffTriplet* t, float r) {
  const float x = (t->cutoff - r) * t->inverse_width;
  Curve cutoff = {choose(x > 0.0f, 1.0f, 0.0f), 0.0f};
  if (x > 0.0f && x < 1.0f) {
    const float sine = quarter_sine(x);
    cutoff.value = sine * sine;
    cutoff.slope = -3.14159265f * t->inverse_width * sine * quarter_sine(1.0f - x);
  }
  return cutoff;
}

/* g = gamma (1 + c^2 / d^2 - c^2 / (d^2 + x^2)), without that difference. */
FUNCTION Curve tersoff_angular(GLOBAL const TersoffTriplet* t, float cosine) {
  const float x = cosine - t->cosine;
  const float inverse = reciprocal(fma(x, x, t->d2));
  const float part = t->gamma_c2_over_d2 * x * inverse;
  const Curve g = {fma(part, x, t->gamma), 2.0f * part * (t->d2 * inverse)};
  return g;
}

FUNCTION Curve tersoff_screening(GLOBAL const TersoffTriplet* t, float difference) {
  Curve screening = {1.0f, 0.0f};
  if (t->lambda3 == 0.0f) return screening;
  const float x = t->lambda3 * difference;
  const float exponent = t->cubed ? x * x * x : x;
  const bool free = magnitude(exponent) < LARGEST_EXPONENT;
  screening.value =
      exponential(choose(free, exponent, choose(x > 0.0f, LARGEST_EXPONENT, -LARGEST_EXPONENT)));
  screening.slope =
      choose(free, screening.value * t->lambda3 * (t->cubed ? 3.0f * x * x : 1.0f), 0.0f);
  return screening;
}

/* Through logarithms, because (beta zeta)^n leaves the range of a float. */
FUNCTION Curve tersoff_bond_order(GLOBAL const TersoffTriplet* t, float zeta) {
  Curve order = {1.0f, 0.0f};
  if (!(zeta > 0x1p-60f) || t->beta == 0.0f) return order;
  const float power = t->n * logarithm(t->beta * zeta);
  const float lesser = exponential(
      choose(magnitude(power) < LARGEST_EXPONENT, -magnitude(power), -LARGEST_EXPONENT));
  const float sum = 1.0f + lesser;
  order.value = exponential(-t->inverse_2n * (choose(power > 0.0f, power, 0.0f) + logarithm(sum)));
  order.slope = -0.5f * order.value * choose(power > 0.0f, 1.0f, lesser) * reciprocal(sum * zeta);
  return order;
}

/* `triplets` begin at the atom's element. */
FUNCTION float tersoff(Bond* bonds, u32 count, GLOBAL const Triplet* triplets, u32 elements) {
  float energy = 0.0f;
  for (u32 j = 0u; j < count; ++j) {
    const Bond own = bonds[j];
    GLOBAL const Triplet* with_j = triplets + (elements == 1u ? 0u : own.element * elements);
    GLOBAL const TersoffTriplet* pair = &with_j[elements == 1u ? 0u : own.element].tersoff;
    if (!(own.length < pair->cutoff)) continue;

    /* With the gradients of zeta: by this neighbour here, and by each other one in its bond. */
    float zeta = 0.0f;
    float along = 0.0f;
    Vector across = {0.0f, 0.0f, 0.0f};
    for (u32 n = 1u; n < count; ++n) {
      Bond* other = bonds + (n <= j ? n - 1u : n);
      GLOBAL const TersoffTriplet* t = &with_j[elements == 1u ? 0u : other->element].tersoff;
      const float cosine = dot_product(own.unit, other->unit);
      const Curve cutoff = tersoff_cutoff(t, other->length);
      const Curve g = tersoff_angular(t, cosine);
      const Curve screening = tersoff_screening(t, own.length - other->length);
      const float weight = cutoff.value * screening.value;
      const float by_cosine = weight * g.slope;
      const float by_length = cutoff.value * screening.slope * g.value;
      zeta = fma(weight, g.value, zeta);
      along += fnma(by_cosine * own.inverse_length, cosine, by_length);
      across = plus_scaled(across, by_cosine, other->unit);
      other->second = by_cosine * other->inverse_length;
      other->first =
          fnma(other->second, cosine, fms(cutoff.slope * screening.value, g.value, by_length));
    }

    const Curve cutoff = tersoff_cutoff(pair, own.length);
    const Curve order = tersoff_bond_order(pair, zeta);
    const float repulsion = pair->repulsion * exponential(-pair->lambda1 * own.length);
    const float attraction = pair->attraction * exponential(-pair->lambda2 * own.length);
    const float uncut = fnma(order.value, attraction, repulsion);
    const float uncut_slope =
        fms(order.value * attraction, pair->lambda2, repulsion * pair->lambda1);
    const float by_zeta = -cutoff.value * attraction * order.slope;
    energy = fma(cutoff.value, uncut, energy);
    add_gradient(bonds + j,
                 fma(by_zeta, along, fma(cutoff.slope, uncut, cutoff.value * uncut_slope)),
                 by_zeta * own.inverse_length, across);
    for (u32 n = 1u; n < count; ++n) {
      Bond* other = bonds + (n <= j ? n - 1u : n);
      add_gradient(other, by_zeta * other->first, by_zeta * other->second, own.unit);
    }
  }
  return energy;
}
