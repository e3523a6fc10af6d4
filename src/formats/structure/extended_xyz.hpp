#pragma once

#include "formats/structure/text_structure.hpp"

namespace lockstep {

/// ASE's unit of velocity makes m v^2 an energy in eV. In reduced units, eV stands for epsilon.
double ase_velocity_unit(const UnitSystem& units);

/// Species are in alphabetical order. Throws LocatedError.
TextStructure read_extended_xyz(const std::filesystem::path& path, const FrameRequest& request);

}  // namespace lockstep
