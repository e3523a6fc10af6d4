// A soft repulsion, to push overlapping atoms apart: u = A (1 + cos(pi r / cutoff)).
#include <cmath>
#include <numbers>

#include "core/portable_math.hpp"
#include "forces/pair/pair_keys.hpp"
#include "forces/pair/pair_potential.hpp"

namespace lockstep {
namespace {

std::vector<Key> soft_keys() {
  return {cutoff_key(), coefficients_key({coefficient("a", signed_amount(Dimension::energy), "A")}),
          mixing_key()};
}

PairCurve soft_curve(const PairPotential& /*entry*/, const PairParameters& pair, double /*reach*/) {
  return [pair](double r) -> PairValue {
    const double height = pair.values[0];
    const double wavenumber = std::numbers::pi / pair.cutoff;
    return {height * (1 + portable::cos(wavenumber * r)),
            height * wavenumber * portable::sin(wavenumber * r)};
  };
}

PairNumbers soft_coefficients(const PairParameters& pair, double quantum) {
  const double height = pair.values[0];
  return {2 * height / quantum, 1 / pair.cutoff,
          2 * std::numbers::pi * height / quantum / portable::power(pair.cutoff, 2)};
}

reference::Curve soft_reference(const PairParameters& pair, double r) {
  const double height = pair.values[0];
  const double angle = std::numbers::pi * r / pair.cutoff;
  return {height * (1 + std::cos(angle)),
          -height * std::numbers::pi / pair.cutoff * std::sin(angle)};
}

}  // namespace

const PairStyle soft_style = {.type = "soft",
                              .kernel = kernel::POTENTIAL_SOFT,
                              .mixes = PairStyle::Mixes::energy,
                              .ends_at_zero = true,
                              .keys = soft_keys,
                              .curve = soft_curve,
                              .coefficients = soft_coefficients,
                              .reference = soft_reference};

}  // namespace lockstep
