/* Stillinger and Weber, Phys. Rev. B 31, 5262 (1985), with LAMMPS's parameters:
     E_i = 1/2 sum_j A epsilon [B (sigma / r)^p - (sigma / r)^q] exp(sigma / (r - a sigma))
         + sum_j<k lambda epsilon (cos theta - cos theta0)^2 w(r_ij) w(r_ik)
     w(r) = exp(gamma sigma / (r - a sigma)) */

/* exp(length / (r - end)), from the reciprocal of that gap. */
FUNCTION Curve fading(float length, float inverse_gap) {
  const float exponent = length * inverse_gap;
  const float value = choose(exponent > -LARGEST_EXPONENT, exponential(exponent), 0.0f);
  const Curve curve = {value, -value * exponent * inverse_gap};
  return curve;
}

/* Leaves w and its slope in the bond. */
FUNCTION float stillinger_weber_pair(Bond* bond, GLOBAL const StillingerWeberTriplet* t) {
  bond->first = bond->second = 0.0f;
  if (!(bond->length < t->cutoff)) return 0.0f;
  const float inverse_gap = -reciprocal(t->end - bond->length);
  const Curve w = fading(t->gamma_sigma, inverse_gap);
  bond->first = w.value;
  bond->second = w.slope;

  const Curve cutoff = fading(t->sigma, inverse_gap);
  const float log_ratio = logarithm(t->sigma * bond->inverse_length);
  const float repulsion = t->repulsion * exponential(t->p * log_ratio);
  const float attraction = t->attraction * exponential(t->q * log_ratio);
  const float uncut = repulsion - attraction;
  const float uncut_slope = fms(t->q, attraction, t->p * repulsion) * bond->inverse_length;
  bond->gradient =
      plus_scaled(bond->gradient, fma(cutoff.slope, uncut, cutoff.value * uncut_slope), bond->unit);
  return cutoff.value * uncut;
}

/* `triplets` begin at the atom's element. */
FUNCTION float stillinger_weber(Bond* bonds, u32 count, GLOBAL const Triplet* triplets,
                                u32 elements) {
  float energy = 0.0f;
  for (u32 j = 0u; j < count; ++j) {
    Bond own = bonds[j];
    GLOBAL const Triplet* with_j = triplets + (elements == 1u ? 0u : own.element * elements);
    energy +=
        stillinger_weber_pair(&own, &with_j[elements == 1u ? 0u : own.element].stillinger_weber);
    for (u32 k = 0u; k < j; ++k) {
      Bond* other = bonds + k;
      GLOBAL const StillingerWeberTriplet* t =
          &with_j[elements == 1u ? 0u : other->element].stillinger_weber;
      const float cosine = dot_product(own.unit, other->unit);
      const float torque = t->stiffness * (cosine - t->cosine);
      const float angular = torque * (cosine - t->cosine);
      const float weight = own.first * other->first;
      const float own_across = 2.0f * torque * weight * own.inverse_length;
      const float other_across = 2.0f * torque * weight * other->inverse_length;
      energy = fma(angular, weight, energy);
      add_gradient(&own, fnma(own_across, cosine, angular * own.second * other->first), own_across,
                   other->unit);
      add_gradient(other, fnma(other_across, cosine, angular * own.first * other->second),
                   other_across, own.unit);
    }
    bonds[j] = own;
  }
  return energy;
}
