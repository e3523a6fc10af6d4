#pragma once

#include <set>

#include "io/molecules/gromacs_types.hpp"

namespace lockstep {

/// One [ moleculetype ], with ids from 0. Failures are InputErrors.
class GromacsMolecule {
 public:
  /// A correction map that it uses is added to `maps`, unless it is there.
  GromacsMolecule(const GromacsTypes& force_field, std::vector<CorrectionMap>& maps)
      : force_field_(force_field), maps_(maps) {}

  void add(const std::string& section, const TopLine& line);
  /// After its last line: excludes the pairs that are within so many bonds.
  void finish(u32 excluded_bonds);

  std::vector<std::string> types;
  std::vector<double> masses;
  Topology topology;
  bool settles = false;

 private:
  using Kind = BondedTerm::Kind;

  /// A line that begins with atoms and a function.
  struct Entry {
    const TopLine& line;
    std::string section;
    std::array<u32, 5> ids;
    std::size_t atoms;
    u32 function;

    [[noreturn]] void refuse() const;
  };
  Entry entry_of(const std::string& section, const TopLine& line, std::size_t atoms) const;
  u32 id_at(const TopLine& line, std::size_t word) const {
    return line.whole(word, 1, static_cast<double>(types.size())) - 1;
  }
  GromacsTypes::Names types_of(const Entry& entry) const;
  const GromacsTypes::Row& row_for(const Entry& entry, const std::string& table) const;
  /// The atoms of an improper, as Amber's LEaP would order them.
  std::array<u32, 5> in_leap_order(const Entry& entry);
  /// The line's own, or else those of its types in `table`. Each set has at least `count`.
  std::vector<GromacsTypes::Values> values_of(const Entry& entry, const std::string& table,
                                              std::size_t count) const;

  void add_atom(const TopLine& line);
  void add_bond(const Entry& entry);
  void add_pair(const Entry& entry);
  void add_angle(const Entry& entry);
  void add_dihedral(const Entry& entry);
  void add_map(const Entry& entry);
  void add_constraint(const Entry& entry);
  void add_settle(const Entry& entry);
  void add_site(const Entry& entry);
  void add_restraint(const Entry& entry);

  const GromacsTypes& force_field_;
  std::vector<CorrectionMap>& maps_;
  std::vector<Link> excluding_bonds_;
  std::set<GromacsTypes::Names> improper_patterns_;
};

}  // namespace lockstep
