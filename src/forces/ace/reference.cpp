// The atomic cluster expansion in double precision, term by term.
#include <map>
#include <numbers>
#include <utility>

#include "forces/ace/ace_model.hpp"
#include "forces/pair/styles/zbl.hpp"

namespace lockstep {
namespace reference {
namespace {

struct ComplexVariable {
  Variable re, im;
};

ComplexVariable operator*(const ComplexVariable& a, const ComplexVariable& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

Variable quintic_fall(const Variable& x, double end, double width) {
  if (x.value >= end) return 0;
  if (x.value <= end - width) return 1;
  const Variable t = (x - end) / width + 1;
  return 1 - pow(t, 3) * (10 - 15 * t + 6 * t * t);
}

/// By Rodrigues's formula, and with a mean square of 1.
ComplexVariable spherical_harmonic(int l, int m, const std::array<Variable, 3>& unit) {
  const auto factorial = [](int n) { return std::tgamma(n + 1); };
  const int order = std::abs(m);
  Variable polar;
  for (int k = 0; 2 * k <= l - order; ++k)
    polar += std::pow(-1, k) * factorial(2 * l - 2 * k) / std::pow(2, l) / factorial(k) /
             factorial(l - k) / factorial(l - 2 * k - order) * pow(unit[2], l - 2 * k - order);
  ComplexVariable y = {std::sqrt((2 * l + 1) * factorial(l - order) / factorial(l + order)) * polar,
                       0};
  for (int k = 0; k < order; ++k) y = y * ComplexVariable{(m > 0 ? -1 : 1) * unit[0], -1 * unit[1]};
  return y;
}

std::vector<Variable> bessel_basis(const AceModel::Bond& bond, const Variable& r) {
  const auto sinc = [&](double k) {
    const Variable z = k * std::numbers::pi / bond.cutoff * r;
    return sin(z) / z;
  };
  std::vector<Variable> g;
  double d = 1;
  for (u32 index = 0; index < bond.basis_size; ++index) {
    const double n = index;
    const Variable f = std::pow(-1, n) * std::numbers::sqrt2 * std::numbers::pi *
                       std::pow(bond.cutoff, -1.5) * (n + 1) * (n + 2) / std::hypot(n + 1, n + 2) *
                       (sinc(n + 1) + sinc(n + 2));
    const double e = std::pow(n * (n + 2), 2) / (4 * std::pow(n + 1, 4) + 1);
    const double last = std::exchange(d, 1 - e / d);
    g.push_back(g.empty() ? f : (f + std::sqrt(e / last) * g.back()) / std::sqrt(d));
  }
  return g;
}

std::vector<Variable> ace_basis(const AceModel::Bond& bond, const Variable& r) {
  if (bond.basis == AceModel::Basis::bessel) return bessel_basis(bond, r);
  const bool power = bond.basis == AceModel::Basis::cheb_pow;
  const Variable x = r / bond.cutoff;
  const double end = std::exp(-bond.lambda);
  const Variable y =
      1 - 2 * (power ? pow(1 - x, bond.lambda) : (exp(-bond.lambda * x) - end) / (1 - end));
  const Variable envelope =
      power ? 1
            : cosine_fall(r, 0, bond.cutoff) * cosine_fall(r, bond.cutoff - bond.fade, bond.cutoff);
  std::vector<Variable> g(power ? 0 : 1, envelope);
  for (Variable before = 1, chebyshev = y; g.size() < bond.basis_size;) {
    g.push_back((1 - chebyshev) / 2 * envelope);
    before = std::exchange(chebyshev, 2 * y * chebyshev - before);
  }
  return g;
}

Variable embedded(const Variable& density, double power, bool shifted) {
  if (power == 1) return density;
  const double sign = density.value < 0 ? -1 : 1;
  const Variable z = sign * density;
  if (shifted) {
    const Variable decay = exp(-1 * z);
    return sign * (pow(z + std::pow(power, 1 / (1 - power)) * decay, power) -
                   std::pow(power, power / (1 - power)) * decay);
  }
  const Variable line = std::pow(10, 6 - 6 * power) * density;
  if (z.value < 1e-12) return line;
  const Variable share = exp(-1 * pow(1e6 * z, 3));
  return (1 - share) * sign * pow(z, power) + share * line;
}

/// An atom's sums over its neighbours.
struct AceSums {
  void add(const AceModel& model, const AceModel::Bond& bond, const TapedNeighbor& j) {
    const Variable& r = j.distance;
    const Variable inner = quintic_fall(r, bond.inner_end, bond.inner_width);
    std::vector<Variable> g = ace_basis(bond, r);
    if (model.core == AceModel::Core::zbl) {
      core += zbl_energy(bond.zbl, r) * quintic_fall(r, bond.cutoff, bond.fade);
      const double own = r.value - bond.inner_end + bond.inner_width;
      if (own < depth) std::tie(depth, blend) = std::pair(own, inner);
    } else {
      const Variable share = model.core == AceModel::Core::distance ? inner : 1;
      core += share * std::abs(bond.core_strength) * exp(-bond.core_decay * r * r) / r *
              cosine_fall(r, 0, bond.cutoff);
      for (Variable& one : g)
        one = model.core == AceModel::Core::distance ? one * (1 - inner) : one;
    }
    for (u32 k = 0; k < g.size(); ++k) plain[{j.element, k}] += g[k];
    for (u32 l = 0; l <= bond.degree; ++l) add_degree(bond, j, g, l);
  }

  void add_degree(const AceModel::Bond& bond, const TapedNeighbor& j,
                  const std::vector<Variable>& g, u32 l) {
    std::vector<Variable> radials(bond.functions);
    for (u32 n = 0; n < bond.functions; ++n) {
      for (u32 k = 0; k < g.size(); ++k) radials[n] += bond.coefficient(n, l, k) * g[k];
    }
    const auto most = static_cast<int>(l);
    for (int m = -most; m <= most; ++m) {
      const ComplexVariable y = spherical_harmonic(most, m, j.unit);
      for (u32 n = 0; n < bond.functions; ++n) {
        ComplexVariable& sum = angular[{j.element, n, l, m}];
        sum = {sum.re + radials[n] * y.re, sum.im + radials[n] * y.im};
      }
    }
  }

  Variable value_of(const AceModel::Term& term) {
    if (term.factors.size() == 1) return plain[term.factors.front()];
    ComplexVariable product = {1, 0};
    for (const AceModel::Factor& factor : term.factors) product = product * angular[factor];
    return product.re;
  }

  std::map<AceModel::Factor, Variable> plain;
  std::map<AceModel::Factor, ComplexVariable> angular;
  Variable core, blend;
  double depth = HUGE_VAL;
};

}  // namespace
}  // namespace reference

reference::Variable AceModel::reference_energy(
    u32 element, std::span<const reference::TapedNeighbor> neighbors) const {
  using namespace reference;
  const Centre& centre = centres[element];
  AceSums sums;
  for (const TapedNeighbor& j : neighbors) sums.add(*this, bond(element, j.element), j);
  std::vector<Variable> rho(densities());
  for (const Term& term : centre.terms) {
    const Variable value = sums.value_of(term);
    for (std::size_t p = 0; p < rho.size(); ++p) rho[p] += term.coefficients[p] * value;
  }
  Variable embedding;
  for (std::size_t p = 0; p < rho.size(); ++p)
    embedding += centre.weights[p] * embedded(rho[p], centre.powers[p], centre.shifted);
  if (core == Core::zbl)
    return centre.offset + embedding * (1 - sums.blend) + sums.core * sums.blend;
  return centre.offset + embedding * quintic_fall(sums.core, centre.core_end, centre.core_width) +
         sums.core;
}

}  // namespace lockstep
