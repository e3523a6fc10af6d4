#pragma once

#include <string_view>

namespace lockstep {

enum class Dimension {
  none,
  length,
  time,
  energy,
  mass,
  temperature,
  pressure,
  density,
  // These have no symbol of their own in a unit system.
  rate,
  velocity,
  force,
  stiffness,
  compressibility,
  angle,  ///< In radians.
  angular_stiffness
};

std::string_view name_of(Dimension dimension);

/// The units of a deck, and the quanta of its integer sums.
struct UnitSystem {
  std::string_view name;
  std::string_view length, time, energy, mass, temperature, pressure;  ///< Symbols.
  double boltzmann;                                                    ///< Energy per temperature.
  double energy_per_mv2;        ///< Energy per mass times velocity squared.
  double pressure_per_density;  ///< Pressure per energy per volume.
  double force_quantum;
  double energy_quantum;
  double accurate_box;  ///< The longest edge for which the stated accuracy of forces holds.

  bool reduced() const { return name == "lj"; }
  std::string_view symbol(Dimension dimension) const;

  /// A value that came with a unit, in this system. Throws InputError for an unknown unit or one of
  /// another dimension.
  double convert(double value, std::string_view unit, Dimension dimension) const;
};

/// "lj", "metal" or "real".
const UnitSystem& unit_system(std::string_view name);

/// Atoms of 1 g/mol per cubic angstrom, in g/cm3.
constexpr double mass_density_unit = 1e24 / 6.02214076e23;

}  // namespace lockstep
