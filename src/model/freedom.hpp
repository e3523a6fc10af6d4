#pragma once

#include <map>

#include "model/constraints.hpp"
#include "model/protocol.hpp"
#include "model/system.hpp"

namespace lockstep {

/// Counts degrees of freedom. Sets of axes are bits.
class Freedom {
 public:
  Freedom() = default;
  Freedom(const System& system, const std::vector<Wall>& walls);

  /// Along which an atom with these groups has its velocity imposed.
  u32 frozen_axes(const Stage& stage, u32 groups) const;
  /// Along which the total momentum stays as it is.
  u32 conserved_axes(const Stage& stage) const;
  /// The axes that are not frozen, over all atoms of a group, less its share of the constraints and
  /// of the momenta that are conserved or removed. With constraints, `axes` must be all.
  double degrees(const Stage& stage, u32 group = 0, u32 axes = all_axes) const;
  /// The mass of those atoms of a group that are not frozen along an axis.
  double free_mass(const Stage& stage, u32 group, u32 axis) const;
  /// The system must outlive it.
  Mobility mobility(const System& system, const Stage& stage) const;
  /// Whether an atom with a constraint is frozen along some of its axes and not others.
  bool partly_freezes_a_constraint(const Stage& stage) const;
  /// True if a constraint joins a moving atom of the group to a moving atom outside it.
  bool cuts_a_constraint(const Stage& stage, u32 group) const;
  /// The number of atoms that are in both groups.
  u64 shared_atoms(u32 one, u32 other) const;

  friend void carry(Wire& wire, Freedom& freedom) {
    auto& [counts, constraints, masses, flat, walled, restrained] = freedom;
    wire(counts, constraints, masses, flat, walled, restrained);
  }

 private:
  /// Of the atoms that are in all of the groups with these bits, less their constraints.
  double degrees_in(const Stage& stage, u32 wanted, u32 axes) const;

  std::map<u32, u64>
      species_counts_;               ///< The atoms with each set of groups, but for virtual sites.
  std::map<Link, u64> constraints_;  ///< By the groups of their two atoms.
  std::map<u32, double> masses_;     ///< Of the atoms with each set of groups.
  u32 flat_axes_ = 0;
  u32 walled_axes_ = 0;
  std::map<u32, u32> restrained_axes_;  ///< By the set of the topology's restraints.
};

}  // namespace lockstep
