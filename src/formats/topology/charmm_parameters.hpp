// The force field of a psf, from CHARMM's parameter, stream and residue topology files.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "core/integers.hpp"
#include "formats/problems.hpp"

namespace lockstep {

/// Names are in upper case, and numbers are as the files give them: in kcal/mol, angstroms and
/// degrees.
struct CharmmParameters {
  using Types = std::vector<std::string>;
  struct Row {
    std::vector<double> values;
    Location where;
  };
  /// The terms that add up for four types. Each has a constant, a multiplicity and an angle.
  struct Torsion {
    std::vector<Row> terms;
    u32 block = 0;  ///< Counts the files and their `read para` commands.
    /// True if a later block has dropped a multiplicity that an earlier one gave.
    bool lost_terms = false;
  };

  /// The names that MASS lines give to each number, with their masses.
  std::map<i64, std::map<std::string, double>> names_by_number;
  /// Their keys are in the order that `either_way` gives.
  std::map<Types, Row> bonds, angles, nonbonded, nbfix;
  std::map<Types, Torsion> dihedrals, impropers;
  /// By eight types. The first value is the number of points along an angle.
  std::map<Types, Row> maps;

  /// The option NBXMOD: 5 gives 1-4 pairs their own values, and 1 to 4 exclude the pairs that are
  /// fewer bonds apart than that.
  std::optional<double> exclusion_mode;
  std::optional<double> coulomb_14;  ///< The option E14FAC.
  u32 blocks = 0;

  /// Adds a file, whose rows replace those of the same types. Throws LocatedError.
  void read(const std::filesystem::path& path);

  // These try wildcards in CHARMM's order, and return null if no row matches.
  const Torsion* dihedral_of(const Types& types) const;
  const Torsion* improper_of(const Types& types) const;
};

/// Returns the types or their reverse, whichever comes first in the alphabet.
CharmmParameters::Types either_way(CharmmParameters::Types types);

}  // namespace lockstep
