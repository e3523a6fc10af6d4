#pragma once

#include "source/trajectory.hpp"

namespace lockstep {

/// Reads frames with image counts. For a file that has none, it follows each atom through every
/// frame on the way, taking the nearest image, so frames are best read in order.
class Unwrapper {
 public:
  /// The trajectory must outlive it. Counts that it makes up are zero in the first frame read.
  explicit Unwrapper(const Trajectory& trajectory, std::optional<AtomRange> atoms = {})
      : trajectory_(trajectory), atoms_(atoms) {}

  Snapshot read(u64 frame, unsigned fields = 0);

 private:
  void follow_to(const Snapshot& next);

  const Trajectory& trajectory_;
  std::optional<AtomRange> atoms_;
  u64 frame_ = 0;
  std::vector<Vec3> fractions_;
  std::vector<Image> images_;
  bool warned_ = false;
};

/// An atom's unwrapped place, in box vectors. Its changes leave out the box's own deformation.
inline Vec3 unwrapped_fractions(const Snapshot& frame, std::size_t atom) {
  return frame.cell.fractions(frame.positions[atom]) + vector_of(frame.images[atom]);
}

}  // namespace lockstep
