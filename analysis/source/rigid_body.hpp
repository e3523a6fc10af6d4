// The centre, the axes and the best superposition of a set of points.
#pragma once

#include "source/trajectory.hpp"

namespace lockstep {

std::vector<Vec3> positions_of(const Snapshot& frame, std::span<const u32> atoms);

/// Returns the atoms' masses, or equal weights, scaled to add up to 1. Atoms that are all massless
/// count equally.
std::vector<double> weights_of(const Contents& contents, std::span<const u32> atoms, bool by_mass);

// In all that follows, the weights add up to 1.

Vec3 weighted_centre(std::span<const Vec3> points, std::span<const double> weights);

/// The eigenvalues and the eigenvectors of the gyration tensor, from the largest to the smallest.
struct PrincipalAxes {
  PrincipalAxes(std::span<const Vec3> points, std::span<const double> weights);

  Vec3 variances;
  Mat3 directions;
};

/// The rotation and the shift that bring points nearest to their targets by least squares, and
/// never a reflection. Kabsch, Acta Cryst. A 34, 827 (1978).
class Superposition {
 public:
  Superposition(std::span<const Vec3> points, std::span<const Vec3> targets,
                std::span<const double> weights);

  Vec3 moved(Vec3 point) const { return rotation_ * (point - from_) + to_; }
  /// Moves the positions, and turns the velocities, forces and stresses. The box stays.
  void apply(Snapshot& frame) const;

 private:
  Mat3 rotation_;
  Vec3 from_, to_;
};

}  // namespace lockstep
