#pragma once

#include "source/symbols.hpp"

namespace lockstep {

/// The sizes of a format's units in those of a run, whose unit of length is the angstrom. Reduced
/// or unknown units count as the format's own.
struct FixedUnits {
  /// `energy_unit` is the format's, such as "kJ/mol".
  FixedUnits(const UnitSystem& units, std::string_view energy_unit) {
    if (is_physical(units)) picosecond = units.convert(1, "ps", Dimension::time);
    if (units.length == "Angstrom") energy = units.convert(1, energy_unit, Dimension::energy);
  }

  double picosecond = 1;
  double energy = 1;
};

}  // namespace lockstep
