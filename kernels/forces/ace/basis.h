/* The radial bases of the atomic cluster expansion, and its repulsive cores. */

/* A polynomial that falls from 1 to 0 as the part that is left does, with two zero derivatives at
   each end. */
FUNCTION Curve quintic_fall(real x, float end, float inverse_width) {
  const real left = part_left(x, end, inverse_width);
  const real middle = left * (R(1.0f) - left);
  Curve fall = {left * left * left * fma(fms(R(6.0f), left, R(15.0f)), left, R(10.0f)),
                R(-30.0f * inverse_width) * middle * middle};
  return fall;
}

FUNCTION Curve inner_fall(GLOBAL const AceBond* bond, real r) {
  return quintic_fall(r, bond->inner_end, bond->inverse_inner_width);
}

FUNCTION Curve cutoff_cosine(GLOBAL const AceBond* bond, real r, float inverse_width) {
  return cosine_fall(part_left(r, bond->cutoff, inverse_width), inverse_width);
}

/* Gives (1 - T_k(y)) / 2 from k = 1 on, times the envelope. These have a recurrence of their own,
   which keeps them exact where they vanish. `half_gap` is (1 - y) / 2. */
FUNCTION void chebyshev_basis(Curve half_gap, Curve envelope, u32 count, real* values,
                              real* slopes) {
  const real twice = fnma(R(4.0f), half_gap.value, R(2.0f));
  Curve first = curve_product(half_gap, envelope), now = first, before = {R(0.0f), R(0.0f)};
  UNROLLED
  for (u32 k = 0u; k < count; ++k) {
    values[k] = now.value;
    slopes[k] = now.slope;
    Curve next = {
        fma(twice, now.value, fms(R(2.0f), first.value, before.value)),
        fma(twice, now.slope,
            fnma(R(4.0f) * half_gap.slope, now.value, fms(R(2.0f), first.slope, before.slope)))};
    before = now;
    now = next;
  }
}

/* Gives sin(k pi x) / r from k = 1 on, times the envelope. The host combines those. */
FUNCTION void sine_basis(real x, float inverse_cutoff, Curve envelope, u32 count, real* values,
                         real* slopes) {
  const real half_sine = quarter_sine(x), half_cosine = quarter_sine(R(1.0f) - x);
  const real first_sine = R(2.0f) * half_sine * half_cosine;
  const real first_cosine = (half_cosine - half_sine) * (half_cosine + half_sine);
  real sine = first_sine, cosine = first_cosine;
  UNROLLED
  for (u32 k = 0u; k < count; ++k) {
    Curve wave = {sine, R((float)(k + 1u) * (3.14159265f * inverse_cutoff)) * cosine};
    wave = curve_product(wave, envelope);
    values[k] = wave.value;
    slopes[k] = wave.slope;
    const real turned = fms(cosine, first_cosine, sine * first_sine);
    sine = fma(sine, first_cosine, cosine * first_sine);
    cosine = turned;
  }
}

FUNCTION void ace_basis(ACE_PARAMETERS, GLOBAL const AceBond* bond, const Neighbor* neighbor,
                        real* values, real* slopes) {
  const real r = lesser(neighbor->distance, R(bond->cutoff));
  const real x = r * R(bond->inverse_cutoff);
  Curve envelope = {choose(neighbor->distance < R(bond->cutoff), R(1.0f), R(0.0f)), R(0.0f)};
  if (SIZE(core) == ACE_CORE_DISTANCE) {
    Curve fall = inner_fall(bond, r);
    Curve rise = {R(1.0f) - fall.value, negative(fall.slope)};
    envelope = curve_product(envelope, rise);
  }
  switch ((enum AceBasisKind)bond->basis) {
    case ACE_CHEB_EXP_COS: {
      const real decayed = exponential(R(-bond->lambda) * x);
      Curve half_gap = {(decayed - R(bond->least_exponential)) * R(bond->stretch),
                        R(-bond->lambda * bond->inverse_cutoff) * decayed * R(bond->stretch)};
      envelope =
          curve_product(curve_product(envelope, cutoff_cosine(bond, r, bond->inverse_cutoff)),
                        cutoff_cosine(bond, r, bond->inverse_fade));
      values[0] = envelope.value;
      slopes[0] = envelope.slope;
      chebyshev_basis(half_gap, envelope, SIZE(basis) - 1u, values + 1, slopes + 1);
      break;
    }
    case ACE_CHEB_POW: {
      const real left = greater(R(1.0f) - x, R(0x1p-24f));
      const real power = exponential(R(bond->lambda) * logarithm(left));
      Curve half_gap = {power, R(-bond->lambda * bond->inverse_cutoff) * power * reciprocal(left)};
      chebyshev_basis(half_gap, envelope, SIZE(basis), values, slopes);
      break;
    }
    case ACE_BESSEL:
      sine_basis(x, bond->inverse_cutoff, over_distance(envelope, neighbor->inverse_distance),
                 SIZE(basis), values, slopes);
      break;
  }
}

FUNCTION Curve ace_core(ACE_PARAMETERS, GLOBAL const AceBond* bond, const Neighbor* neighbor) {
  const real r = lesser(neighbor->distance, R(bond->cutoff));
  if (SIZE(core) == ACE_CORE_ZBL) {
    real potential[3], truncation[3];
    UNROLLED
    for (u32 n = 0u; n < 3u; ++n) {
      potential[n] = R(bond->zbl_potential[n]);
      truncation[n] = R(bond->zbl_truncation[n]);
    }
    return curve_product(switched_zbl(r, neighbor->inverse_distance, potential, truncation),
                         quintic_fall(r, bond->cutoff, bond->inverse_fade));
  }
  const real height = R(bond->core_strength) * exponential(R(-bond->core_decay) * r * r);
  Curve core = {height, R(-2.0f * bond->core_decay) * r * height};
  core = curve_product(over_distance(core, neighbor->inverse_distance),
                       cutoff_cosine(bond, r, bond->inverse_cutoff));
  if (SIZE(core) == ACE_CORE_DISTANCE) core = curve_product(core, inner_fall(bond, r));
  return core;
}
