// One part of a sample: a crystal that fills its region of the box, or a finite piece.
#pragma once

#include <functional>

#include "model/build/grains.hpp"
#include "model/build/region.hpp"
#include "model/build/rotation.hpp"

namespace lockstep {

struct PartAtom {
  Vec3 place;
  Vec3 velocity;
  float mass = 1;
  u32 species = 0;
};

struct Part {
  /// Their places are measured from `origin`, before the rotation. A crystal's lie in its cell.
  std::vector<PartAtom> atoms;
  std::optional<Mat3> cell;  ///< A crystal repeats its atoms with these vectors.
  Mat3 rotation = no_rotation;
  Vec3 origin;
  std::optional<Region> region;
  std::optional<GrainPlan> grains;  ///< These replace a crystal's rotation and origin.

  // In these functions, `space` gives the box and its boundary.

  /// Returns an upper estimate of the number of atoms.
  double most_atoms(const System& space) const;
  /// Returns the least distance between two of its atoms, which is infinite for a single atom.
  double shortest_distance(const System& space) const;
  /// True if this shift takes the crystal onto itself, within the tolerance.
  bool repeats_after(Vec3 shift, double tolerance) const;
  /// Visits the atoms that are in the region, each with the number of its grain. Those of a crystal
  /// are also in the box.
  void lay_out(const System& space, const std::function<void(const PartAtom&, u32)>& visit) const;
};

}  // namespace lockstep
