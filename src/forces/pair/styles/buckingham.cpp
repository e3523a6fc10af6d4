// Buckingham: u = A exp(-r / rho) - C / r^6.
#include <cmath>

#include "core/portable_math.hpp"
#include "forces/pair/pair_keys.hpp"
#include "forces/pair/pair_potential.hpp"

namespace lockstep {
namespace {

std::vector<Key> buckingham_keys() {
  return {cutoff_key(), coefficients_key({coefficient("a", signed_amount(Dimension::energy), "A"),
                                          coefficient("rho", rules::ramped(rules::length()), "ρ"),
                                          coefficient("c", signed_amount(Dimension::none), "C")})};
}

PairCurve buckingham_curve(const PairPotential& /*entry*/, const PairParameters& pair,
                           double /*reach*/) {
  return [pair](double r) -> PairValue {
    using portable::power;
    const std::vector<double>& v = pair.values;
    const double repulsion = v[0] * portable::exp(-r / v[1]);
    return {repulsion - v[2] / power(r, 6), repulsion / v[1] - 6 * v[2] / power(r, 7)};
  };
}

PairNumbers buckingham_coefficients(const PairParameters& pair, double quantum) {
  return {pair.values[0] / quantum, -1 / pair.values[1], pair.values[2] / quantum};
}

reference::Curve buckingham_reference(const PairParameters& pair, double r) {
  const std::vector<double>& v = pair.values;
  const reference::Curve dispersion = reference::inverse_power(r, 6);
  return {v[0] * std::exp(-r / v[1]) - v[2] * dispersion.value,
          -v[0] / v[1] * std::exp(-r / v[1]) - v[2] * dispersion.slope};
}

}  // namespace

const PairStyle buckingham_style = {.type = "buckingham",
                                    .kernel = kernel::POTENTIAL_BUCKINGHAM,
                                    .keys = buckingham_keys,
                                    .curve = buckingham_curve,
                                    .coefficients = buckingham_coefficients,
                                    .reference = buckingham_reference};

}  // namespace lockstep
