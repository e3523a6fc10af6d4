#pragma once

#include "exports/excerpt.hpp"
#include "formats/topology/typed_terms.hpp"

namespace lockstep {

/// The types and the terms of an excerpt, as a LAMMPS data file numbers them. A run that began from
/// a data file keeps that file's numbers.
struct LammpsTypes {
  /// Throws InputError if that file is needed and gone.
  explicit LammpsTypes(const Excerpt& excerpt);
  /// Numbers only the atoms' types, which needs no file.
  static LammpsTypes of_atoms(const Contents& contents) {
    LammpsTypes types;
    types.number_atom_types(contents);
    return types;
  }

  struct AtomType {
    u32 species = 0;
    float mass = 1;
  };

  /// There is a type for each species, and then one for each further mass that a species has.
  std::vector<AtomType> atom_types;
  std::vector<u32> type_of;    ///< Each atom's type counts from 0.
  std::vector<i64> molecules;  ///< This has each atom's molecule, if there are terms.
  std::array<std::vector<BondedTerm>, 4> terms;  ///< The index is the Family.
  std::array<u32, 4> term_types{};
  std::string sections;  ///< This has the original file's type labels, and the run's coefficients.

 private:
  LammpsTypes() = default;
  void number_atom_types(const Contents& contents);
  void number_bonds(const Contents& contents);
  bool take_recorded_terms(const Excerpt& excerpt);
  void write_coefficients(const TypedCoefficients& coefficients);
  void copy_labels(const std::string& file, bool with_atom_types);
};

}  // namespace lockstep
