/* An atom's embedding energy, from the sums over its bonds:
     F = A E_c rho ln(rho), where rho = rho_0 G(Gamma) / background
     Gamma = sum_l t_l (rho_l / rho_0)^2 */

typedef struct MeamSums {
  real multipoles[HARMONICS(3u)]; /* the first is rho_0 */
  real numerators[3], denominators[3];
} MeamSums;

FUNCTION Curve angular_factor(u32 form, MeamSettings settings, real gamma) {
  const real one = R(1.0f), half_one = R(0.5f);
  Curve g = {one, R(0.0f)};
  switch ((enum MeamForm)form) {
    case MEAM_EXPONENTIAL:
      g.value = exponential(half_one * gamma);
      g.slope = half_one * g.value;
      break;
    case MEAM_LOGISTIC: {
      const real tail = bounded_exponential(lesser(greater(negative(gamma), R(-60.0f)), R(60.0f)));
      const real logistic = reciprocal(one + tail);
      g.value = logistic + logistic;
      g.slope = g.value * (tail * logistic);
      break;
    }
    case MEAM_SIGNED_ROOT:
    case MEAM_SMOOTHED_ROOT: {
      const real root = square_root(greater(magnitude(one + gamma), R(0x1p-40f)));
      g.value = choose(gamma < R(-1.0f), negative(root), root);
      g.slope = half_one * reciprocal(root);
      const Mask low = gamma < R(settings.root_switch);
      if (form == MEAM_SIGNED_ROOT || !any_of(low)) break;
      const real inverse = reciprocal(choose(low, gamma, R(-1.0f)));
      const real tail =
          exponential(fma(R(settings.root_power), logarithm(R(settings.root_switch) * inverse),
                          R(settings.root_offset)));
      g.value = choose(low, tail, g.value);
      g.slope = choose(low, R(-settings.root_power) * tail * inverse, g.slope);
      break;
    }
  }
  return g;
}

/* Returns the energy, and replaces each sum with the energy's slope by it. */
FUNCTION real embed_sums(MeamElement own, MeamSettings settings, MeamSums* sums) {
  const real zero = R(0.0f), one = R(1.0f);
  const Mask bonded = sums->multipoles[0] > R(0x1p-40f);
  const real spherical = choose(bonded, sums->multipoles[0], one), inverse = reciprocal(spherical);
  real t[3], inverse_denominators[3], ratios[3];
  real gamma = zero, reference_gamma = zero;
  UNROLLED
  for (u32 l = 0u; l < 3u; ++l) {
    const Mask weighted = sums->denominators[l] > R(0x1p-60f);
    inverse_denominators[l] =
        choose(weighted, reciprocal(choose(weighted, sums->denominators[l], one)), zero);
    t[l] = sums->numerators[l] * inverse_denominators[l];
    ratios[l] =
        choose(bonded, multipole_square(sums->multipoles, l + 1u) * inverse * inverse, zero);
    gamma = fma(t[l], ratios[l], gamma);
    reference_gamma = fma(t[l], R(own.shapes[l]), reference_gamma);
  }

  real scale = R(own.inverse_background), background_growth = zero;
  if (own.mixes) {
    Curve reference = angular_factor(own.form, settings, reference_gamma);
    const real inverse_reference = reciprocal(reference.value);
    scale = scale * inverse_reference;
    background_growth = reference.slope * inverse_reference;
  }
  Curve g = angular_factor(own.form, settings, gamma);
  const real density = choose(bonded, spherical * scale * g.value, zero);
  const Mask positive = density > R(0x1p-80f);
  const real log_density = logarithm(choose(positive, density, one));
  const real linear = choose(density < R(-0x1p-80f), R(own.negative_slope), zero);
  const real slope = choose(positive, R(own.strength) * (one + log_density), linear);

  const real by_gamma_over_spherical = slope * scale * g.slope;
  UNROLLED
  for (u32 l = 0u; l < 3u; ++l) {
    const real by_t = fms(by_gamma_over_spherical * spherical, ratios[l],
                          slope * density * background_growth * R(own.shapes[l]));
    sums->numerators[l] = by_t * inverse_denominators[l];
    sums->denominators[l] = negative(t[l]) * sums->numerators[l];
    turn_into_slopes(sums->multipoles, l + 1u, (t[l] + t[l]) * by_gamma_over_spherical * inverse);
  }
  sums->multipoles[0] = slope * scale * fnma(gamma + gamma, g.slope, g.value);
  return density * choose(positive, R(own.strength) * log_density, linear);
}
