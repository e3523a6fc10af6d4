/* The terms of molecules. Energies are in force quanta times length, and angles in radians. */

/* An energy and its derivative. `torn` says that it has none here, and that these are a stand-in.
 */
typedef struct TermValue {
  float energy, slope;
  bool torn;
} TermValue;

/* What a kind with no formula gets. It stops the run. */
FUNCTION TermValue no_curve(void) {
  const TermValue curve = {0.0f, 0.0f, true};
  return curve;
}

/* k (x - x0)^2, given x - x0. */
FUNCTION TermValue harmonic(float k, float excess) {
  const TermValue curve = {k * excess * excess, 2.0f * k * excess, false};
  return curve;
}

/* The values are c12, c6, the square of the cutoff and the shift. */
FUNCTION TermValue cut_lennard_jones(GLOBAL const float* v, float r2, float inv_r) {
  const float inv_r3 = inv_r * inv_r * inv_r;
  const float inv_r6 = inv_r3 * inv_r3;
  TermValue curve = {0.0f, 0.0f, false};
  if (!(r2 < v[2])) return curve;
  curve.energy = fms(inv_r6, fms(v[0], inv_r6, v[1]), v[3]);
  curve.slope = inv_r6 * inv_r * fnma(12.0f * v[0], inv_r6, 6.0f * v[1]);
  return curve;
}

/* Kremer and Grest, J. Chem. Phys. 92, 5057 (1990). The values of its repulsion are followed by k
   and the square of the longest length. */
FUNCTION TermValue fene(GLOBAL const float* v, float r2, float inv_r) {
  TermValue curve = cut_lennard_jones(v, r2, inv_r);
  float slack = (v[5] - r2) * reciprocal(v[5]);
  curve.torn = !(slack > 0x1p-10f);
  slack = choose(curve.torn, 0x1p-10f, slack);
  curve.energy = fma(-0.5f * v[4] * v[5], logarithm(slack), curve.energy);
  curve.slope = fma(v[4] * r2 * inv_r, reciprocal(slack), curve.slope);
  return curve;
}

/* k (r^2 - r0^2)^2. The values are k and r0. */
FUNCTION TermValue quartic_bond(GLOBAL const float* v, float r2, float r) {
  TermValue quartic = harmonic(v[0], fnma(v[1], v[1], r2));
  quartic.slope *= 2.0f * r;
  return quartic;
}

/* d (1 - exp(-alpha (r - r0)))^2. The values are d, alpha and r0. */
FUNCTION TermValue morse_bond(GLOBAL const float* v, float r) {
  const float decay = without_creep(exponential(v[1] * (v[2] - r)));
  const TermValue curve = {v[0] * (1.0f - decay) * (1.0f - decay),
                           2.0f * v[0] * v[1] * decay * (1.0f - decay), false};
  return curve;
}

FUNCTION TermValue of_length(u32 kind, GLOBAL const float* v, float r2, float r, float inv_r) {
  switch ((enum StretchKind)kind) {
    case BONDED_HARMONIC_BOND:
      return harmonic(v[0], r - v[1]); /* k, r0 */
    case BONDED_FENE:
      return fene(v, r2, inv_r);
    case BONDED_MORSE:
      return morse_bond(v, r);
    case BONDED_QUARTIC_BOND:
      return quartic_bond(v, r2, r);
    case BONDED_LENNARD_JONES:
      return cut_lennard_jones(v, r2, inv_r);
    case BONDED_COULOMB: {
      const TermValue coulomb = {v[0] * inv_r, -v[0] * inv_r * inv_r, false};
      return coulomb;
    }
  }
  return no_curve();
}

FUNCTION Phase phase_from(Turn turn) {
  const float scale = reciprocal(square_root(fma(turn.x, turn.x, fma(turn.y, turn.y, 0x1p-90f))));
  const Phase phase = {turn.x * scale, turn.y * scale};
  return phase;
}

/* The values are those of a polynomial in the cosine, from the constant term up. */
FUNCTION TermValue cosine_series(GLOBAL const float* v, u32 terms, Phase phase) {
  float energy = 0.0f, slope = 0.0f;
  for (u32 n = terms; n > 0u; --n) {
    slope = fma(slope, phase.cosine, energy);
    energy = fma(energy, phase.cosine, v[n - 1u]);
  }
  const TermValue curve = {energy, -slope * phase.sine, false};
  return curve;
}

/* k (1 + cos(n phi - delta)). The values are k, n, cos delta and sin delta. */
FUNCTION TermValue periodic(GLOBAL const float* v, Phase phase) {
  Phase turned = {v[2], -v[3]};
  for (u32 n = (u32)v[1]; n > 0u; --n) {
    const Phase next = {fms(turned.cosine, phase.cosine, turned.sine * phase.sine),
                        fma(turned.sine, phase.cosine, turned.cosine * phase.sine)};
    turned = next;
  }
  const TermValue curve = {fma(v[0], turned.cosine, v[0]), -v[0] * v[1] * turned.sine, false};
  return curve;
}

/* The values are k, phi0, and 1 if phi counts without its sign, as in LAMMPS. */
FUNCTION TermValue harmonic_improper(GLOBAL const float* v, Turn turn) {
  const bool mirrored = v[2] != 0.0f && turn.y < 0.0f;
  TermValue curve = harmonic(
      v[0], within_half_a_turn(arc_tangent(choose(mirrored, -turn.y, turn.y), turn.x) - v[1]));
  curve.slope = choose(mirrored, -curve.slope, curve.slope);
  return curve;
}

/* a (1 + cos theta) + b (cos theta - c)^2. The values are a, b and c. */
FUNCTION TermValue cosine_angle(GLOBAL const float* v, Phase phase) {
  const TermValue squared = harmonic(v[1], phase.cosine - v[2]);
  const TermValue curve = {fma(v[0], 1.0f + phase.cosine, squared.energy),
                           -(v[0] + squared.slope) * phase.sine, false};
  return curve;
}

/* k (cos theta - c)^2 / sin^2 theta, which keeps an angle from getting straight (Bulacu et al.,
   J. Chem. Theory Comput. 9, 3282, 2013). The values are k and c. */
FUNCTION TermValue restricted_angle(GLOBAL const float* v, Phase phase) {
  const bool straight = !(phase.sine > 0x1p-10f);
  const float inv_sine = reciprocal(choose(straight, 0x1p-10f, phase.sine));
  const float ratio = (phase.cosine - v[1]) * inv_sine;
  const TermValue curve = {
      v[0] * ratio * ratio,
      -2.0f * v[0] * ratio * fnma(v[1], phase.cosine, 1.0f) * inv_sine * inv_sine, straight};
  return curve;
}

FUNCTION TermValue of_angle(u32 kind, GLOBAL const float* v, Turn turn) {
  switch ((enum BendKind)kind) {
    case BONDED_HARMONIC_ANGLE:
      return harmonic(v[0], arc_tangent(turn.y, turn.x) - v[1]); /* k, theta0 */
    case BONDED_COSINE_ANGLE:
      return cosine_angle(v, phase_from(turn));
    case BONDED_RESTRICTED_ANGLE:
      return restricted_angle(v, phase_from(turn));
  }
  return no_curve();
}

FUNCTION TermValue of_dihedral(u32 kind, GLOBAL const float* v, Turn turn) {
  switch ((enum TwistKind)kind) {
    case BONDED_PERIODIC:
      return periodic(v, phase_from(turn));
    case BONDED_COSINE_SERIES:
      return cosine_series(v, 6u, phase_from(turn));
    case BONDED_HARMONIC_IMPROPER:
      return harmonic_improper(v, turn);
  }
  return no_curve();
}

typedef struct Surface {
  float energy, first_slope, second_slope;
} Surface;

/* CMAP (MacKerell, Feig and Brooks, J. Comput. Chem. 25, 1400, 2004). The values are n, and then
   for each of n by n cells from -pi, 16 coefficients of a bicubic in the place within the cell. */
FUNCTION Surface correction_map(GLOBAL const float* v, float phi, float psi) {
  const u32 n = (u32)v[0];
  const float scale = v[0] * 0.159154943f;
  const float a = fma(phi, scale, 0.5f * v[0]), b = fma(psi, scale, 0.5f * v[0]);
  const u32 i = a > 0.0f ? (a < v[0] ? (u32)a : n - 1u) : 0u;
  const u32 j = b > 0.0f ? (b < v[0] ? (u32)b : n - 1u) : 0u;
  const float s = a - (float)i, t = b - (float)j;
  Surface surface = {0.0f, 0.0f, 0.0f};
  for (u32 power = 4u; power > 0u; --power) {
    GLOBAL const float* c = v + 1u + 16u * (i * n + j) + 4u * (power - 1u);
    const Cubic along = {c[0], c[1], c[2], c[3]};
    surface.first_slope = fma(surface.first_slope, s, surface.energy);
    surface.energy = fma(surface.energy, s, cubic_value(along, t));
    surface.second_slope = fma(surface.second_slope, s, cubic_slope(along, t));
  }
  surface.first_slope *= scale;
  surface.second_slope *= scale;
  return surface;
}
