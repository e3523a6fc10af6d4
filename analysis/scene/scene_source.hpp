#pragma once

#include <map>
#include <set>

#include "scene/appearance.hpp"
#include "scene/atom_filter.hpp"
#include "scene/depiction.hpp"
#include "source/input.hpp"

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
  /// With `final_state`, a run's folder ends with its checkpoint, unless stresses are needed.
  SceneSource(const Subject& subject, const SceneOptions& options, bool final_state = false);

  const Contents& contents() const { return trajectory_->contents(); }
  /// Returns the chosen frames' indices in the trajectory. All other indices of this class count
  /// among the chosen frames.
  const std::vector<u64>& frames() const { return frames_; }

  /// Sets the range of colours to suit these frames, unless the options gave one for this
  /// colouring.
  void color_by(Property coloring, std::span<const std::size_t> examples);
  bool has_stresses() const { return trajectory_->has(stresses_field, frames_.back()); }
  Scene scene(std::size_t index);
  /// Returns lines of text about an atom in the last scene.
  std::vector<std::string> describe(u32 atom);

 private:
  using Categories = std::map<u32, std::pair<std::string, Color>>;

  /// Returns the values of the coloured atoms and vacancies that are shown in a frame.
  std::vector<double> shown_values(std::size_t index, Property coloring);
  std::span<const Vacancy> shown_vacancies(Property coloring);
  Interval range_for(Property coloring, std::span<const std::size_t> examples);
  std::string title() const;
  /// Returns the legend's name and colour for each value of a colouring that has no scale.
  Categories categories(std::size_t index);
  /// `moved` is how far the picture has taken the atoms from their places in the frame.
  void add_vacancies(Scene& scene, Vec3 moved);

  AtomFilter filter_;
  std::unique_ptr<Trajectory> trajectory_;
  std::vector<u64> frames_;
  Depiction depiction_;
  SceneOptions options_;
  AtomProperties properties_;
  std::vector<Look> looks_;
  Property coloring_ = Property::species;
  Interval range_;
  bool has_scene_ = false;  ///< True if the frame that is loaded could be shown.
  std::set<u32> listed_;  ///< The legend has these classes in every frame, so that it stays still.
};

}  // namespace lockstep
