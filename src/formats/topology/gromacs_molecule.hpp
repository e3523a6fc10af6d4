#pragma once

#include "formats/topology/gromacs_types.hpp"

namespace lockstep {

struct MoleculeLine {
  std::string section;
  TopLine line;
  /// The atoms of an improper from 0, where they count in another order than the line's.
  std::optional<std::array<u32, 4>> leap_ids;
};

/// One [ moleculetype ], with ids from 0. Failures are InputErrors.
class GromacsMolecule {
 public:
  /// A correction map that it uses is added to `maps`, unless it is there. With `state_b`, it reads
  /// that state in the place of A.
  GromacsMolecule(const GromacsTypes& force_field, std::vector<CorrectionMap>& maps,
                  bool state_b = false)
      : force_field_(force_field), maps_(maps), state_b_(state_b) {}

  void add(const MoleculeLine& own);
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
    std::optional<std::array<u32, 4>> leap_ids;

    [[noreturn]] void refuse() const;
  };
  Entry entry_of(const MoleculeLine& own, std::size_t atoms) const;
  u32 id_at(const TopLine& line, std::size_t word) const {
    return line.whole(word, 1, static_cast<double>(types.size())) - 1;
  }
  GromacsTypes::Names types_of(const Entry& entry) const;
  GromacsTypes::Values own_values(const Entry& entry) const;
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
  void add_mean_site(const TopLine& line);
  void add_restraint(const Entry& entry);
  void add_dihedral_restraint(const Entry& entry);

  const GromacsTypes& force_field_;
  std::vector<CorrectionMap>& maps_;
  bool state_b_;
  std::vector<Link> excluding_bonds_;
};

}  // namespace lockstep
