#pragma once

#include "source/symbols.hpp"

namespace lockstep {

/// A thermal conductivity is given in W/(m K), unless the units are reduced.
struct ConductivityUnit {
  ConductivityUnit(const UnitSystem& units, int dimension) {
    if (units.reduced()) symbol = dimension == 2 ? "k/τ" : "k/(στ)";
    if (!is_physical(units)) return;
    constexpr double electronvolt_per_ps_angstrom = 1602.176634;  // This is in W/m.
    symbol = dimension == 2 ? "W Å/(m K)" : "W/(m K)";
    per_native = electronvolt_per_ps_angstrom * units.convert(1, "ps", Dimension::time) /
                 units.convert(1, "eV", Dimension::energy);
  }

  std::string symbol;
  double per_native = 1;  ///< The run's energy per time, length and temperature is so many.
};

}  // namespace lockstep
