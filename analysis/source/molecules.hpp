#pragma once

#include "source/trajectory.hpp"

namespace lockstep {

/// The sets of atoms that bonds, constraints and virtual sites hold together. An atom with none of
/// those is a molecule of its own. Molecules count from 0, in the order of their first atoms.
class Molecules {
 public:
  explicit Molecules(const Contents& contents);

  u32 size() const { return static_cast<u32>(starts_.size() - 1); }
  u32 of(u32 atom) const { return molecule_of_[atom]; }
  std::span<const u32> atoms(u32 molecule) const {
    return std::span(order_).subspan(starts_[molecule], starts_[molecule + 1] - starts_[molecule]);
  }
  /// Splits these atoms by molecule.
  std::vector<std::vector<u32>> parts_of(std::span<const u32> atoms) const;

  /// Moves atoms by box vectors until no bond crosses a face. The first atom of each molecule
  /// stays.
  void make_whole(Snapshot& frame) const;
  /// Moves a molecule back by so many box vectors.
  void move_back(Snapshot& frame, u32 molecule, Vec3 laps) const;

 private:
  std::vector<u32> molecule_of_;
  std::vector<u32> order_;   ///< The atoms go by molecule, and each comes after its anchor.
  std::vector<u32> anchor_;  ///< Each atom is placed beside this one.
  std::vector<u32> starts_;  ///< Each molecule begins at this place of the order.
};

/// Returns the number of each atom's molecule, from 1.
std::vector<u32> molecules_of(const Contents& contents);

}  // namespace lockstep
