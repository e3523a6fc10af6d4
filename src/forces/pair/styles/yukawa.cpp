// Yukawa: u = A exp(-kappa r) / r.
#include <cmath>

#include "core/portable_math.hpp"
#include "forces/pair/pair_keys.hpp"
#include "forces/pair/pair_potential.hpp"

namespace lockstep {
namespace {

std::vector<Key> yukawa_keys() {
  return {cutoff_key(),
          {"kappa", inverse_length(), "κ of the pairs that have none"},
          coefficients_key(
              {coefficient("a", signed_amount(Dimension::none), "A, an energy times a length"),
               {"kappa", inverse_length(), "κ"}}),
          mixing_key()};
}

PairCurve yukawa_curve(const PairPotential& /*entry*/, const PairParameters& pair,
                       double /*reach*/) {
  return [pair](double r) -> PairValue {
    const std::vector<double>& v = pair.values;
    const double energy = v[0] * portable::exp(-v[1] * r) / r;
    return {energy, energy * (v[1] + 1 / r)};
  };
}

PairNumbers yukawa_coefficients(const PairParameters& pair, double quantum) {
  return {pair.values[0] / quantum, -pair.values[1]};
}

reference::Curve yukawa_reference(const PairParameters& pair, double r) {
  const std::vector<double>& v = pair.values;
  return {v[0] * std::exp(-v[1] * r) / r, -v[0] * std::exp(-v[1] * r) * (v[1] * r + 1) / (r * r)};
}

}  // namespace

const PairStyle yukawa_style = {.type = "yukawa",
                                .kernel = kernel::POTENTIAL_YUKAWA,
                                .mixes = PairStyle::Mixes::energy,
                                .keys = yukawa_keys,
                                .curve = yukawa_curve,
                                .coefficients = yukawa_coefficients,
                                .reference = yukawa_reference};

}  // namespace lockstep
