#include "source/unwrapper.hpp"

#include <algorithm>
#include <utility>

#include "cli/terminal.hpp"

namespace lockstep {

Snapshot Unwrapper::read(u64 frame, unsigned fields) {
  Snapshot snapshot = trajectory_.read(frame, fields | images_field, atoms_);
  if (trajectory_.has(images_field, frame) && fractions_.empty()) return snapshot;
  if (fractions_.empty()) frame_ = frame;
  while (frame_ != frame) {
    frame_ = frame_ < frame ? frame_ + 1 : frame_ - 1;
    if (frame_ != frame) follow_to(trajectory_.read(frame_, 0, atoms_));
  }
  follow_to(snapshot);
  snapshot.images = images_;
  return snapshot;
}

void Unwrapper::follow_to(const Snapshot& next) {
  const bool first = fractions_.empty();
  fractions_.resize(next.positions.size());
  images_.resize(next.positions.size());
  double longest = 0;
  for (std::size_t atom = 0; atom < fractions_.size(); ++atom) {
    const Vec3 before = std::exchange(fractions_[atom], next.cell.fractions(next.positions[atom]));
    if (first) continue;
    const Vec3 move = fractions_[atom] - before;
    const Vec3 laps = next.cell.nearest_laps(move);
    images_[atom] = image_of(vector_of(images_[atom]) - laps);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (next.cell.periodic()[axis])
        longest = std::max(longest, std::abs(move[axis] - laps[axis]));
    }
  }
  if (longest > 0.4 && !std::exchange(warned_, true)) {
    warn(
        "the file has no image counts, and atoms move by nearly half the box between frames. "
        "Their unwrapped paths may be wrong");
  }
}

}  // namespace lockstep
