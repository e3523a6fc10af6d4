#pragma once

#include "measure/property.hpp"
#include "source/trajectory.hpp"

namespace lockstep {

/// Stresses are shown in GPa, unless the units are reduced or the system is flat.
struct StressUnit {
  StressUnit(const UnitSystem& units, int dimension);

  std::string symbol;
  double per_pressure = 1;  ///< The run's unit of pressure is so many of this unit.
};

/// Returns each atom's stress in that unit, with tension positive. The frame must have been read
/// with its stresses. Throws InputError.
std::vector<Mat3> atom_stresses(const Contents& contents, const Snapshot& frame,
                                const PropertyOptions& options);

/// Returns the von Mises stress, the pressure or a component.
double part_of(const Mat3& stress, Property part, int dimension);

}  // namespace lockstep
