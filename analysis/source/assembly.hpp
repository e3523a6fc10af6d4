#pragma once

#include "source/molecules.hpp"

namespace lockstep {

/// Some atoms that belong together, such as the chains of a protein, a micelle or a membrane. The
/// faces of the box may cut their molecules, and may part them from each other.
class Assembly {
 public:
  /// `example` shows along which axes the atoms fill the box.
  Assembly(const Contents& contents, std::span<const u32> atoms, Snapshot example);

  /// True if the atoms reach all the way along some periodic axis, as a membrane or a liquid does.
  bool fills_box() const { return filled_ != Periodic{}; }

  /// Makes all molecules whole, and brings those of the assembly together.
  void gather(Snapshot& frame) const;
  /// Shifts a frame that has been gathered, so that this point is the middle of the box, and wraps
  /// the other molecules around it. Nothing is shifted along an axis that the assembly fills.
  void center(Snapshot& frame, Vec3 point) const;

 private:
  void join_by_contact(Snapshot& frame) const;
  void join_around_mean(Snapshot& frame) const;
  void find_filled_axes(const Snapshot& frame);
  /// Returns the fractional coordinates of all atoms of the assembly's molecules along an axis.
  std::vector<double> fractions_along(const Snapshot& frame, std::size_t axis) const;

  Molecules molecules_;
  std::vector<u32> members_;  ///< These are the assembly's molecules, in ascending order.
  Periodic filled_{};
};

}  // namespace lockstep
