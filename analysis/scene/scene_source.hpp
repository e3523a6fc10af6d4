#pragma once

#include <map>

#include "model/model.hpp"
#include "scene/appearance.hpp"
#include "scene/depiction.hpp"
#include "source/input.hpp"
#include "source/unwrapper.hpp"

namespace lockstep {

/// What a command shows of its input.
struct Subject {
  Input input;
  FrameChoice frames;
  AtomChoice atoms;
};

/// The chosen frames of a trajectory, as scenes. Failures are InputErrors.
class SceneSource {
 public:
  /// With `final_state`, a run's folder ends with its checkpoint.
  SceneSource(const Subject& subject, const SceneOptions& options, bool final_state = false);

  const Contents& contents() const { return trajectory_->contents(); }
  /// Returns the chosen frames' indices in the trajectory. All other indices of this class count
  /// among the chosen frames.
  const std::vector<u64>& frames() const { return frames_; }

  /// Sets the range of colours to suit these frames, unless the options gave one for this
  /// colouring.
  void color_by(Coloring coloring, std::span<const std::size_t> examples);
  Scene scene(std::size_t index);
  /// Returns lines of text about an atom in the last scene.
  std::vector<std::string> describe(u32 atom) const;

 private:
  void load(std::size_t index, Coloring coloring);
  std::vector<double> energies_of(u64 index, const Snapshot& frame);
  std::string title() const;
  /// Returns the legend's name and colour for each value of a colouring that has no scale.
  std::map<u32, std::pair<std::string, Color>> categories() const;

  std::unique_ptr<Trajectory> trajectory_;
  std::vector<u64> frames_;
  Depiction depiction_;
  SceneOptions options_;
  std::optional<ForceField> force_field_;
  std::optional<Model> model_;  ///< The model is made when energies are first computed.
  std::vector<Look> looks_;
  Unwrapper unwrapper_{*trajectory_};
  u64 start_frame_ = 0;  ///< Displacements are measured from this frame.
  std::vector<Vec3> start_;
  Coloring coloring_ = Coloring::species;
  Interval range_;

  std::optional<std::pair<std::size_t, Coloring>> loaded_;
  std::optional<Snapshot> frame_;
  std::vector<double>
      values_;  ///< Each atom has a species, a Structure, a chain or a quantity here.
};

}  // namespace lockstep
