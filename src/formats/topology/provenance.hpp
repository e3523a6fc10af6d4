#pragma once

#include <filesystem>
#include <vector>

namespace lockstep {

/// Where a topology comes from. The defaults of a deck follow the habits of that program.
struct Provenance {
  enum class Program { none, amber, gromacs, lammps, charmm, openmm };

  Program program = Program::none;
  /// True if the files show that the force field is CHARMM's.
  bool charmm = false;
  /// The files that were read besides the one that the deck names.
  std::vector<std::filesystem::path> included;
};

}  // namespace lockstep
