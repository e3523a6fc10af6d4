// What joins atoms into molecules. Atoms are named by their ids, and all is in the deck's units.
#pragma once

#include <span>
#include <string>

#include "model/bonded_term.hpp"
#include "model/pair_matrix.hpp"
#include "model/virtual_site.hpp"

namespace lockstep {

struct System;

/// With the lower id first.
using Link = std::array<u32, 2>;
inline Link link_of(u32 a, u32 b) { return a < b ? Link{a, b} : Link{b, a}; }

struct Constraint {
  Link atoms{};
  double length = 0;
};

struct AtomLabel {
  std::string name, residue;
  i32 residue_number = 0;
  u32 element = 0;  ///< The atomic number, or 0.
  // A PDB file gives these.
  char chain = ' ';
  char insertion = ' ';
  std::string segment;  ///< A psf's segment, or a chain's whole name in PDBx. It may be empty.
};

struct Topology {
  std::vector<AtomLabel> labels;  ///< By id, or empty.
  std::vector<double> charges;    ///< Likewise.
  std::vector<Link> bonds;        ///< Whether they are terms or constraints.
  std::vector<Link> exclusions;   ///< Of every entry of pairs.
  std::vector<Constraint> constraints;
  std::vector<VirtualSite> sites;
  std::vector<BondedTerm> terms;
  std::vector<CorrectionMap> maps;
  /// A symmetric matrix by species, with no cutoffs yet. Empty if the files gave none.
  std::vector<PairParameters> lennard_jones;
  /// The atoms that alchemy changes, in ascending order. Only that force has their pairs.
  std::vector<u32> perturbed;
  double largest_charge_b = 0;  ///< In magnitude, among those of state B.

  bool charged() const;
  /// As the entries for charges see it.
  double fixed_charge(u32 id) const;
  bool restrained() const;
  /// Whether an atom's motion is tied to another's.
  bool rigid() const { return !constraints.empty() || !sites.empty(); }

  /// Sorts the links, and drops repeats.
  void tidy();
  /// Adds another's atoms and all that joins them, from this id on.
  void append(const Topology& other, u32 first_id);
  /// Of all that the forces and the motion depend on.
  u64 hash() const;
};

/// From u = c12 / r^12 - c6 / r^6. Throws InputError for an attraction with no core.
PairParameters lennard_jones_from(double c12, double c6);

/// For each atom, those that some links tie it to, in ascending order and each once.
class Partners {
 public:
  Partners(const std::vector<Link>& links, std::size_t atoms);

  std::span<const u32> operator[](std::size_t id) const {
    return std::span(ids_).subspan(starts_[id], starts_[id + 1] - starts_[id]);
  }
  std::size_t size() const { return starts_.size() - 1; }
  /// Numbers the partners of all atoms in a row, from 0 up to twice the links.
  std::size_t place_of(u32 id, u32 partner) const;

 private:
  std::vector<std::size_t> starts_;
  std::vector<u32> ids_;
};

/// The pairs whose shortest way along bonds has 1, 2, ... up to `most` steps.
std::vector<std::vector<Link>> pairs_by_bonds(const std::vector<Link>& bonds, std::size_t atoms,
                                              u32 most);

}  // namespace lockstep
