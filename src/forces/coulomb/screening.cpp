#include "forces/coulomb/screening.hpp"

#include <algorithm>

#include "core/portable_math.hpp"

namespace lockstep {

double knee_of(const CoulombPotential& entry) { return std::min(entry.radius, 1e3) / 3; }

kernel::Screening screening_for(const DeviceState& state, const CoulombPotential& entry,
                                const ScreeningFit& fit) {
  using portable::to_float;
  const double cutoff2 = entry.radius * entry.radius;
  const double unit = state.topology.charge_unit;
  const double strength = entry.constant * unit * unit / state.units.force_quantum;
  kernel::Screening screening = {to_float(cutoff2), to_float(strength), to_float(2 / cutoff2),
                                 to_float(strength * fit.linear),
                                 to_float(knee_of(entry) * knee_of(entry))};
  const auto scaled = [&](double term) { return to_float(strength * term); };
  std::ranges::transform(fit.force, screening.force, scaled);
  std::ranges::transform(fit.energy, screening.energy, scaled);
  return screening;
}

}  // namespace lockstep
