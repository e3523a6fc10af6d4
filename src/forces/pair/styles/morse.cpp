// Morse: u = D0 (exp(-2 alpha (r - r0)) - 2 exp(-alpha (r - r0))).
#include <cmath>

#include "core/portable_math.hpp"
#include "forces/pair/pair_keys.hpp"
#include "forces/pair/pair_potential.hpp"

namespace lockstep {
namespace {

std::vector<Key> morse_keys() {
  return {cutoff_key(),
          coefficients_key({coefficient("d0", well_depth(), "D₀"),
                            coefficient("alpha", inverse_length(), "α"),
                            coefficient("r0", amount(Dimension::length, 1e-3, 1e6), "r₀")})};
}

PairCurve morse_curve(const PairPotential& /*entry*/, const PairParameters& pair,
                      double /*reach*/) {
  return [pair](double r) -> PairValue {
    const std::vector<double>& v = pair.values;
    const double e = portable::exp(v[1] * (v[2] - r));
    return {v[0] * e * (e - 2), 2 * v[0] * v[1] * e * (e - 1)};
  };
}

PairNumbers morse_coefficients(const PairParameters& pair, double quantum) {
  return {pair.values[0] / quantum, pair.values[1], pair.values[2]};
}

reference::Curve morse_reference(const PairParameters& pair, double r) {
  const std::vector<double>& v = pair.values;
  const double x = v[1] * (r - v[2]);
  return {v[0] * (std::exp(-2 * x) - 2 * std::exp(-x)),
          2 * v[0] * v[1] * (std::exp(-x) - std::exp(-2 * x))};
}

}  // namespace

const PairStyle morse_style = {.type = "morse",
                               .kernel = kernel::POTENTIAL_MORSE,
                               .keys = morse_keys,
                               .curve = morse_curve,
                               .coefficients = morse_coefficients,
                               .reference = morse_reference};

}  // namespace lockstep
