#include <cmath>

#include "forces/pair/pair_potential.hpp"
#include "reference/terms.hpp"

namespace lockstep {
namespace reference {
namespace {

/// Steinbach and Brooks, J. Comput. Chem. 15, 667 (1994).
Curve force_switched_power(double r, int n, double on, double off) {
  const double half = n / 2.0;
  if (r <= on) return {std::pow(r, -n) - std::pow(on * off, -half), inverse_power(r, n).slope};
  const double k = std::pow(off, half) / (std::pow(off, half) - std::pow(on, half));
  const double gap = std::pow(r, -half) - std::pow(off, -half);
  return {k * gap * gap, -k * n * gap * std::pow(r, -half - 1)};
}

/// Brooks and others, J. Comput. Chem. 4, 187 (1983).
Curve charmm_switch(double r, double on, double off) {
  if (r <= on) return {1, 0};
  const double scale = std::pow(off * off - on * on, 3);
  const double inside = off * off - r * r;
  return {inside * inside * (off * off + 2 * r * r - 3 * on * on) / scale,
          12 * r * inside * (on * on - r * r) / scale};
}

/// The polynomial of OpenMM's switching function, and of GROMACS's potential switch.
Curve potential_switch(double r, double on, double off) {
  if (r <= on) return {1, 0};
  const double x = (r - on) / (off - on);
  return {1 - 10 * std::pow(x, 3) + 15 * std::pow(x, 4) - 6 * std::pow(x, 5),
          (-30 * x * x + 60 * std::pow(x, 3) - 30 * std::pow(x, 4)) / (off - on)};
}

Curve force_switched_lennard_jones(const PairPotential& entry, const PairParameters& pair,
                                   double r) {
  const double epsilon = pair.values[0];
  const double sigma = pair.values[1];
  if (epsilon == 0 || sigma == 0) return {};
  const auto term = [&](int n) {
    return force_switched_power(r / sigma, n, entry.switch_from / sigma, pair.cutoff / sigma);
  };
  return {4 * epsilon * (term(12).value - term(6).value),
          4 * epsilon * (term(12).slope - term(6).slope) / sigma};
}

/// A table or an expression is taken as the user gave it, without the kernels' cubics.
Curve untruncated(const PairPotential& entry, const PairParameters& pair, const PairCurve& given,
                  double r) {
  if (entry.style->reference != nullptr) return entry.style->reference(pair, r);
  const PairValue value = given(r);
  return {value.energy, -value.force};
}

Curve truncated(const PairPotential& entry, const PairParameters& pair, const PairCurve& given,
                double r) {
  if (entry.truncation == Truncation::force_switch)
    return force_switched_lennard_jones(entry, pair, r);
  const Curve u = untruncated(entry, pair, given, r);
  if (entry.truncation == Truncation::charmm_switch ||
      entry.truncation == Truncation::potential_switch) {
    const auto factor =
        entry.truncation == Truncation::charmm_switch ? charmm_switch : potential_switch;
    const Curve s = factor(r, entry.switch_from, pair.cutoff);
    return {u.value * s.value, u.slope * s.value + u.value * s.slope};
  }
  if (entry.truncation != Truncation::shift && entry.truncation != Truncation::force_shift)
    return u;
  const Curve end = untruncated(entry, pair, given, pair.cutoff);
  if (entry.truncation == Truncation::shift) return {u.value - end.value, u.slope};
  return {u.value - end.value - (r - pair.cutoff) * end.slope, u.slope - end.slope};
}

void add_terms(const Sum& sum, const PairPotential& entry) {
  std::vector<PairCurve> given(entry.pairs.size());
  for (std::size_t i = 0; i < sum.neighbors.size(); ++i) {
    for (const Neighbor& j : sum.neighbors[i]) {
      const std::size_t index = sum.species(i) * entry.species + sum.species(j.atom);
      const PairParameters& pair = entry.pairs[index];
      if (j.distance >= pair.cutoff) continue;
      if (!given[index]) given[index] = entry.curve(pair, pair.cutoff);
      const Curve u = truncated(entry, pair, given[index], j.distance);
      sum.add_energy(i, u.value / 2);
      if (u.slope != 0) sum.add_slope(i, j, u.slope / 2);
    }
  }
}

}  // namespace
}  // namespace reference

reference::Curve PairPotential::reference_curve(const PairParameters& pair, double r) const {
  return reference::truncated(*this, pair, {}, r);
}

void PairPotential::add_reference_terms(const reference::Sum& sum) const {
  reference::add_terms(sum, *this);
}

}  // namespace lockstep
