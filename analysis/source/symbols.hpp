// Units as they are shown to people.
#pragma once

#include <string>

#include "core/units.hpp"

namespace lockstep {

/// For a file that does not say. It has no symbols, and its constants are 1.
const UnitSystem& unknown_units();

/// Whether lengths and times are those of the real world.
bool is_physical(const UnitSystem& units);

/// Any of these is empty if it is not known.
struct Symbols {
  explicit Symbols(const UnitSystem& units, int dimension = 3);

  std::string length, time, energy, temperature, pressure;
  std::string area, volume, per_length, per_volume, speed, diffusion;
};

/// "r (σ)", or only the name if there is no unit.
std::string with_unit(const std::string& name, const std::string& unit);

}  // namespace lockstep
