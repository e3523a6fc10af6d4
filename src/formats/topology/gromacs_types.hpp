#pragma once

#include <map>

#include "formats/topology/gromacs_lines.hpp"

namespace lockstep {

/// The force field of a GROMACS topology: all that comes before its molecules.
class GromacsTypes {
 public:
  using Values = std::vector<double>;
  using Names = std::vector<std::string>;

  struct AtomType {
    std::string bonded_name;
    u32 element = 0;
    double mass = 0;
    double charge = 0;
    Values pair;
    Location where;
    std::optional<Location> differs_at;  ///< An earlier definition with other values.
  };

  /// One line, or the lines of function 9 that follow each other with the same types and add up.
  struct Block {
    Location where;
    std::vector<Values> values;
  };

  struct Row {
    Names types;
    std::vector<Block> blocks;  ///< One for each time that it is defined.
  };

  GromacsTypes(const UnitSystem& units, TopObjections& objections)
      : energy(units.convert(1, "kJ/mol", Dimension::energy)), objections_(objections) {}

  /// Returns whether the section is one of these.
  bool add(const std::string& section, const TopLine& line);
  /// After the last line: refuses rows for types that do not exist, which may be slips.
  void check_names() const;

  /// The values of state A that a term or a type has from this word on. `kind` is the name of the
  /// term's section without its s, such as "bond". With `state_b`, they are B's if it has its own.
  Values values_in(const TopLine& line, std::size_t word, std::string_view kind, u32 function,
                   bool state_b = false) const;

  const AtomType& atom_type(const std::string& name, const TopLine& user) const;
  /// Likewise, for an atom of the system. Refuses a type with definitions that differ.
  const AtomType& used_atom_type(const std::string& name, const TopLine& user) const;
  /// For these types, in a table such as "bondtypes". Null if there is none.
  const Row* best_row(const std::string& table, u32 function, const Names& types) const;
  /// The values of that row. Only a dihedral can have several sets.
  std::vector<Values> find(const std::string& table, u32 function, const Names& types,
                           const TopLine& user) const;
  /// The first correction map that fits. Its types may be written as TYPE-RESIDUE or TYPE-*.
  const Values& find_map(const Names& types, const Names& residues, const TopLine& user) const;

  // These give epsilon and sigma, in the deck's units.
  PairParameters pair_from(const Values& values) const;
  PairParameters nonbonded(const std::string& a, const std::string& b, const TopLine& user) const;
  PairParameters one_four(const std::string& a, const std::string& b, const TopLine& user) const;

  /// True for the rule of Lorentz and Berthelot with 1-4 pairs that are not scaled.
  bool has_charmm_defaults() const { return rule_ == 2 && pair_fudge_ == 1 && coulomb_fudge == 1; }
  /// True if every type has the sigma of 1 nm that OpenMM gives where another force has the terms.
  bool has_placeholder_types() const;
  /// True for the hydrogen of CHARMM's water, or for both Urey-Bradley and 1-4 types.
  bool has_charmm_types() const;

  double energy;  ///< A kJ/mol.
  double coulomb_fudge = 1;

 private:
  struct Table {
    std::vector<Row> rows;
    std::map<Names, std::size_t> places;
    Names last;  ///< The types of its last line, as they are written.
  };

  void add_defaults(const TopLine& line);
  void add_atom_type(const TopLine& line);
  void add_row(const std::string& section, std::size_t atoms, const TopLine& line);

  TopObjections& objections_;
  u32 rule_ = 0;
  bool generates_pairs_ = false;
  double pair_fudge_ = 1;
  std::map<std::string, AtomType> atom_types_;
  std::map<std::pair<std::string, u32>, Table> tables_;
};

}  // namespace lockstep
