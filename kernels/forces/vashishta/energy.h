/* Vashishta, Kalia, Rino and Ebbsjo, Phys. Rev. B 41, 12197 (1990), with LAMMPS's parameters:
     E_i = 1/2 sum_j u(r_ij) + sum_j<k B x^2 / (1 + C x^2) w(r_ij) w(r_ik)
     u(r) = H / r^eta + Z_i Z_j exp(-r / lambda1) / r - D exp(-r / lambda4) / r^4 - W / r^6
     w(r) = exp(gamma / (r - r_0)), and x = cos(theta) - cos(theta_0)
   u loses its tangent at the cutoff. Pairs have the outer range, and angles the inner. */

FUNCTION Curve vashishta_pair(VashishtaPair p, const Neighbor* j) {
  const real r = j->distance, inverse = j->inverse_distance;
  const real inverse2 = inverse * inverse, inverse4 = inverse2 * inverse2;
  const real steric = R(p.steric) * exponential(R(-p.eta) * logarithm(r));
  const real coulomb = R(p.coulomb) * inverse * exponential(R(-p.coulomb_decay) * r);
  const real dipole = R(p.dipole) * inverse4 * exponential(R(-p.dipole_decay) * r);
  const real dispersion = R(p.dispersion) * inverse4 * inverse2;
  const real by_powers =
      fma(R(6.0f), dispersion, fms(R(4.0f), dipole, fma(R(p.eta), steric, coulomb)));
  const real slope =
      fma(by_powers, inverse, fms(R(p.dipole_decay), dipole, R(p.coulomb_decay) * coulomb));
  const real tangent = fma(R(p.end_slope), r - R(p.cutoff), R(p.end_value));
  const Mask inside = r < R(p.cutoff);
  Curve u = {choose(inside, (coulomb - tangent) + (steric - dipole - dispersion), R(0.0f)),
             choose(inside, slope - R(p.end_slope), R(0.0f))};
  return u;
}

/* It is zero below exp(-36), so that products of two stay normal numbers. */
FUNCTION Curve vashishta_fading(GLOBAL const VashishtaPair* p, real r) {
  const Mask inside = r < R(p->angle_cutoff);
  const real inverse_gap = reciprocal(choose(inside, R(p->angle_cutoff) - r, R(1.0f)));
  const real exponent = R(-p->gamma) * inverse_gap;
  const real value = choose(both(inside, exponent > R(-36.0f)), exponential(exponent), R(0.0f));
  Curve w = {value, value * exponent * inverse_gap};
  return w;
}

/* Returns half of the energy of each angle that has the bond j, and gives that bond all of its
   gradient. An atom has few such bonds, so taking each angle twice costs less than storing them. */
FUNCTION real vashishta_angles(Environment* around, VASHISHTA_PARAMETERS, const Neighbor* j,
                               u32 entry) {
  const u32 row = around->element * around->elements;
  real sum = R(0.0f), along = R(0.0f);
  Vector across = {R(0.0f), R(0.0f), R(0.0f)};
  Walk walk = walk_from(around, INNER_RANGE, 0u);
  ROLLED
  for (u32 n = 0u; n < end_of_element(around, INNER_RANGE, around->elements - 1u); ++n) {
    Neighbor k = next_neighbor(around, &walk);
    if (n == entry) continue;
    const VashishtaAngle angle = angles[(row + j->element) * around->elements + k.element];
    const real cosine = dot_product(j->unit, k.unit), x = cosine - R(angle.cosine);
    const real damping = reciprocal(fma(R(angle.saturation) * x, x, R(1.0f)));
    const real part = R(angle.strength) *
                      vashishta_fading(pairs + row + k.element, k.distance).value * x * damping;
    const real by_cosine = (part + part) * damping;
    sum = fma(part, x, sum);
    along = fnma(by_cosine, cosine, along);
    across = plus_times(across, by_cosine, k.unit);
  }
  Curve w = vashishta_fading(pairs + row + j->element, j->distance);
  const real turning = w.value * j->inverse_distance;
  give_gradient(around, j,
                plus_times(times(turning, across), fma(turning, along, w.slope * sum), j->unit));
  return R(0.5f) * w.value * sum;
}

/* Also gives each neighbour its gradient. */
FUNCTION real vashishta_energy(Environment* around, VASHISHTA_PARAMETERS) {
  real energy = R(0.0f);
  Walk walk = walk_from(around, OUTER_RANGE, 0u);
  ROLLED
  for (u32 n = 0u; n < end_of_element(around, OUTER_RANGE, around->elements - 1u); ++n) {
    Neighbor j = next_neighbor(around, &walk);
    Curve u = vashishta_pair(pairs[around->element * around->elements + j.element], &j);
    energy = energy + u.value;
    give_gradient(around, &j, times(u.slope, j.unit));
  }
  walk = walk_from(around, INNER_RANGE, 0u);
  ROLLED
  for (u32 n = 0u; n < end_of_element(around, INNER_RANGE, around->elements - 1u); ++n) {
    Neighbor j = next_neighbor(around, &walk);
    energy = energy + vashishta_angles(around, VASHISHTA_ARGUMENTS, &j, n);
  }
  return energy;
}
