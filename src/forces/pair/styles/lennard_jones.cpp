// Lennard-Jones: u = 4 epsilon ((sigma / r)^12 - (sigma / r)^6).
#include <cmath>

#include "core/portable_math.hpp"
#include "forces/pair/pair_keys.hpp"
#include "forces/pair/pair_potential.hpp"

namespace lockstep {
namespace {

std::vector<Key> lennard_jones_keys() {
  return {cutoff_key(),
          coefficients_key({coefficient("epsilon", well_depth(), "ε"),
                            coefficient("sigma", amount(Dimension::length, 1e-2, 1e2), "σ")}),
          mixing_key()};
}

PairCurve lennard_jones_curve(const PairPotential& /*entry*/, const PairParameters& pair,
                              double /*reach*/) {
  return [pair](double r) -> PairValue {
    using portable::power;
    const double c12 = lennard_jones_factor(pair, 12);
    const double c6 = lennard_jones_factor(pair, 6);
    return {c12 / power(r, 12) - c6 / power(r, 6), 12 * c12 / power(r, 13) - 6 * c6 / power(r, 7)};
  };
}

PairNumbers lennard_jones_coefficients(const PairParameters& pair, double quantum) {
  return {12 * (lennard_jones_factor(pair, 12) / quantum),
          6 * (lennard_jones_factor(pair, 6) / quantum)};
}

reference::Curve lennard_jones_reference(const PairParameters& pair, double r) {
  const double epsilon = pair.values[0];
  const double sigma = pair.values[1];
  if (epsilon == 0 || sigma == 0) return {};
  const reference::Curve repulsion = reference::inverse_power(r / sigma, 12);
  const reference::Curve attraction = reference::inverse_power(r / sigma, 6);
  return {4 * epsilon * (repulsion.value - attraction.value),
          4 * epsilon * (repulsion.slope - attraction.slope) / sigma};
}

}  // namespace

const PairStyle lennard_jones_style = {.type = "lj",
                                       .kernel = kernel::POTENTIAL_LENNARD_JONES,
                                       .mixes = PairStyle::Mixes::energy_and_length,
                                       .keys = lennard_jones_keys,
                                       .curve = lennard_jones_curve,
                                       .coefficients = lennard_jones_coefficients,
                                       .reference = lennard_jones_reference};

}  // namespace lockstep
