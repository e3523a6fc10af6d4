// The attraction between an ion and the dipole that it induces: u = -c4 / r^4. It completes the
// 12-6-4 model of Li and Merz, J. Chem. Theory Comput. 10, 289 (2014).
#include "core/portable_math.hpp"
#include "forces/pair/pair_potential.hpp"

namespace lockstep {
namespace {

PairCurve induced_dipole_curve(const PairPotential& /*entry*/, const PairParameters& pair,
                               double /*reach*/) {
  return [c4 = pair.values[0]](double r) -> PairValue {
    return {-c4 / portable::power(r, 4), -4 * c4 / portable::power(r, 5)};
  };
}

reference::Curve induced_dipole_reference(const PairParameters& pair, double r) {
  const reference::Curve term = reference::inverse_power(r, 4);
  return {-pair.values[0] * term.value, -pair.values[0] * term.slope};
}

}  // namespace

const PairStyle induced_dipole_style = {.type = "c4",
                                        .kernel = kernel::POTENTIAL_TABLE,
                                        .curve = induced_dipole_curve,
                                        .reference = induced_dipole_reference};

}  // namespace lockstep
