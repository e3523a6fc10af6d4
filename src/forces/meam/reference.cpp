// MEAM in double precision, with angles between pairs of neighbours in the place of harmonics.
#include "forces/eam/interpolation.hpp"
#include "forces/meam/meam_model.hpp"
#include "forces/meam/pair_function.hpp"

namespace lockstep {
namespace reference {
namespace {

Variable meam_cutoff(const Variable& x) {
  if (x.value <= 0 || x.value >= 1) return x.value <= 0 ? 0 : 1;
  return pow(1 - pow(1 - x, 4), 2);
}

Variable meam_screening(const MeamParameters& meam, u32 element, const TapedNeighbor& j,
                        std::span<const TapedNeighbor> neighbors) {
  Variable screening = meam_cutoff((meam.rc - j.distance) / meam.delr);
  for (const TapedNeighbor& k : neighbors) {
    if (&k == &j || screening.value == 0) continue;
    const Variable ratio = k.distance / j.distance;
    const Variable x_ik = ratio * ratio, x_kj = 1 + x_ik - 2 * ratio * j.cosine(k);
    const Variable square = pow(x_ik - x_kj, 2);
    if (square.value >= 1) continue;
    const Variable c = (2 * (x_ik + x_kj) - square - 1) / (1 - square);
    const auto [least, most] = meam.screen(element, j.element, k.element);
    if (c.value < most)
      screening = c.value <= least ? 0 : screening * meam_cutoff((c - least) / (most - least));
  }
  return screening;
}

Variable meam_g(const MeamParameters& meam, int ibar, const Variable& gamma) {
  const double n = meam.gsmooth_factor;
  switch (ibar) {
    case 1:
      return exp(gamma / 2);
    case 3:
      return 1 + tanh(gamma / 2);
    case -5:
      return gamma.value < -1 ? 0 - pow(-1 - gamma, 0.5) : pow(1 + gamma, 0.5);
    default:
      return gamma.value < -n / (n + 1) ? pow(-n / (n + 1) / gamma, n / 2) / std::sqrt(n + 1)
                                        : pow(1 + gamma, 0.5);
  }
}

struct ScreenedBond {
  const TapedNeighbor& neighbor;
  std::array<Variable, 4> densities;
};

/// The mean t of a degree, and the square of that degree's density.
std::pair<Variable, Variable> meam_angular_term(const MeamParameters& meam, u32 element,
                                                const std::vector<ScreenedBond>& bonds,
                                                std::size_t l) {
  const auto t_of = [&](const ScreenedBond& bond) {
    return meam.elements[bond.neighbor.element].t[l - 1];
  };
  Variable square, sum, norm;
  for (const ScreenedBond& j : bonds) {
    sum += t_of(j) * j.densities[0];
    norm += (meam.ialloy == 1 ? t_of(j) * t_of(j) : 1) * j.densities[0];
    for (const ScreenedBond& k : bonds) {
      const Variable c = j.neighbor.cosine(k.neighbor);
      const Variable legendre = l == 1 ? c : l == 2 ? c * c - 1.0 / 3 : c * (c * c - 0.6);
      square +=
          (meam.ialloy == 1 ? t_of(j) * t_of(k) : 1) * j.densities[l] * k.densities[l] * legendre;
    }
  }
  if (meam.ialloy == 2) return {meam.elements[element].t[l - 1], square};
  return {norm.value > 0 ? sum / norm : 0, square};
}

}  // namespace
}  // namespace reference

reference::Variable MeamModel::reference_energy(
    u32 element, std::span<const reference::TapedNeighbor> neighbors) const {
  using namespace reference;
  Variable energy, spherical;
  std::vector<ScreenedBond> bonds;
  for (const TapedNeighbor& j : neighbors) {
    const Variable screening = meam_screening(meam, element, j, neighbors);
    if (screening.value == 0) continue;
    energy += screening *
              interpolated(pair_functions[meam.pair_index(element, j.element)],
                           meam_table_step(meam), j.distance) /
              2;
    const MeamParameters::Element& from = meam.elements[j.element];
    bonds.push_back({j, {}});
    for (std::size_t l = 0; l < from.beta.size(); ++l)
      bonds.back().densities[l] =
          screening * from.rho0 *
          exp(from.beta[l] * (1 - j.distance / meam.pair(j.element, j.element).re));
    spherical += bonds.back().densities[0];
  }
  if (spherical.value < 1e-100) return energy;

  const MeamParameters::Element& own = meam.elements[element];
  const MeamParameters::Pair& pair = meam.pair(element, element);
  Variable gamma, gamma_at_rest;
  for (std::size_t l = 1; l <= 3; ++l) {
    const auto [t, square] = meam_angular_term(meam, element, bonds, l);
    gamma += t * square / (spherical * spherical);
    gamma_at_rest += t * pair.structure.shapes[l - 1] / std::pow(pair.structure.coordination, 2);
  }
  Variable density = spherical * meam_g(meam, own.ibar, gamma) / backgrounds[element];
  if (meam.mixture_ref_t == 1 && own.ibar > 0)
    density = density / meam_g(meam, own.ibar, gamma_at_rest);
  if (density.value > 1e-200) return energy + own.a * pair.ec * density * log(density);
  return energy - meam.emb_lin_neg * own.a * pair.ec * density;
}

}  // namespace lockstep
