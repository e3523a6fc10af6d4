#pragma once

#include <map>

#include "measure/property.hpp"
#include "measure/wigner_seitz.hpp"
#include "model/model.hpp"
#include "source/unwrapper.hpp"

namespace lockstep {

/// Computes the properties of the atoms in one frame at a time, each when it is first asked for.
/// Failures are InputErrors.
class AtomProperties {
 public:
  /// `frames` are those that may be loaded. `reference` and `sites` are for WignerSeitz. The
  /// trajectory must outlive this.
  AtomProperties(const Trajectory& trajectory, std::span<const u64> frames,
                 const PropertyOptions& options, FitChoice reference, AtomChoice sites);

  /// Makes this frame of the trajectory the present one.
  const Snapshot& load(u64 index);
  /// Returns the present frame, with its velocities and energies, or null before the first.
  const Snapshot* frame() const { return frame_ ? &*frame_ : nullptr; }
  const std::vector<double>& values(Property property);
  const PointDefects& defects();
  /// Returns an empty text if there is no unit.
  std::string unit_of(Property property) const;

 private:
  std::vector<double> compute(Property property);
  std::vector<double> energies();
  std::vector<double> displacements();
  std::vector<double> stresses(Property part);

  const Trajectory& trajectory_;
  const Contents& contents_ = trajectory_.contents();
  PropertyOptions options_;
  FitChoice reference_;
  AtomChoice chosen_sites_;
  u64 start_frame_;  ///< Displacements are measured from this frame.
  u64 last_frame_;
  Unwrapper unwrapper_{trajectory_};

  // These are made when they are first needed.
  std::vector<Vec3> start_;
  std::optional<Model> model_;
  std::optional<WignerSeitz> sites_;

  // These belong to the present frame.
  u64 index_ = 0;
  std::optional<Snapshot> frame_;
  std::map<Property, std::vector<double>> values_;
  std::optional<PointDefects> defects_;
  std::vector<Mat3> stresses_;
};

}  // namespace lockstep
