#pragma once

#include "core/stopwatch.hpp"
#include "scene/scene_source.hpp"

namespace lockstep {

/// The window's place in time: which frame is shown, playing, and following a run.
class Player {
 public:
  /// When it follows a run, the player waits for the first frame. Throws InputError.
  Player(Subject subject, SceneOptions options);

  std::size_t index() const { return index_; }
  std::size_t count() const { return frames_.size(); }
  /// Returns the numbers that the shown frame and the last frame have in the file.
  std::pair<u64, u64> numbers() const { return {frames_[index_], frames_.back()}; }
  u64 first_number() const { return frames_.front(); }
  bool playing() const { return playing_; }
  Property coloring() const { return coloring_; }

  void go_to(std::size_t index);
  void step(int frames);
  void toggle_playing();
  /// Moves to the next colouring. It skips those that the file cannot give, and returns the reason.
  std::string next_coloring();

  /// Plays on and looks for new frames, as the clock says. Gives the scene if it has changed.
  std::optional<Scene> poll();
  std::vector<std::string> describe(u32 atom) const;

 private:
  void open();
  void look_for_frames();

  Subject subject_;
  SceneOptions options_;
  /// This is null while a file that is followed cannot be opened.
  std::unique_ptr<SceneSource> scenes_;
  std::vector<u64> frames_;
  std::size_t index_ = 0;
  Property coloring_;
  bool playing_ = false;
  bool changed_ = true;
  Stopwatch since_step_;
  Stopwatch since_look_;
  std::filesystem::file_time_type written_;
  int looks_due_ = 1;
};

}  // namespace lockstep
