#pragma once

#include <filesystem>

#include "core/units.hpp"
#include "io/molecules/typed_terms.hpp"
#include "model/system.hpp"

namespace lockstep {

/// The styles of the Atoms section that can be read.
std::vector<std::string> lammps_atom_styles();

struct LammpsStructure {
  System system;
  bool has_masses = false;
  std::vector<std::string> warnings;
  Vec3 corner;           ///< Of the file's box, in box vectors.
  std::vector<i64> ids;  ///< Rising.
  Topology topology;     ///< Its charges, molecules, and terms with no values.
  TypedCoefficients coefficients;
};

/// Atoms are in the order of their ids. Species are the types' labels, or else "1", "2" and so on.
/// `atom_style` may be empty. Image flags along `open` axes are dropped. Throws LocatedError.
LammpsStructure read_lammps_data(const std::filesystem::path& path, const std::string& atom_style,
                                 const UnitSystem& units, std::array<bool, 3> open = {});

}  // namespace lockstep
