#pragma once

#include "drawing/controls.hpp"
#include "drawing/player.hpp"

namespace lockstep {

/// What the window shows, and how it answers keys and the mouse. It knows no toolkit.
class Viewer {
 public:
  /// The viewer's messages also go to `out`. Throws InputError or ResourceError.
  Viewer(const Subject& subject, const SceneOptions& options, std::FILE* out);

  Renderer& renderer() { return renderer_; }
  std::string title() const;
  const std::vector<std::string>& screenshots() const { return screenshots_; }

  /// `key` is X's name for the key. Returns false for a key that closes the window.
  bool press_key(const std::string& key);
  /// Without `turns`, dragging shifts the scene.
  void press_button(Point at, bool turns);
  void move_mouse(Point to);
  void release_button(Point at);
  void zoom(double factor);
  /// Catches up with the clock and the events. Returns whether it drew anything.
  bool update();
  /// Shows why handling an event failed, and pauses.
  void report(const std::string& trouble);

 private:
  enum class Drag { none, slider, turn, shift };

  void look_from(const std::string& place);
  void frame_camera();
  void clip_along(Vec3 axis);
  void pick(Point at);
  void save_screenshot();

  std::string render_options() const;
  void tell(const std::string& message);
  void prepare_scene();
  void draw();

  Subject subject_;
  SceneOptions options_;
  std::FILE* out_;
  Theme theme_ = Theme::named(options_.background);
  std::optional<ClipPlane> plane_ = ClipPlane::parse(options_.clip);
  Size size_ = Size::parse(options_.size, {1100, 800});
  Camera camera_{options_.camera, options_.perspective};
  Player player_{subject_, options_};
  Scene whole_ = player_.poll().value();
  Scene shown_ = whole_;  ///< This scene is clipped, and has its radii scaled.
  Renderer renderer_{size_, theme_, false};

  double radius_ = 1;
  std::optional<u32> picked_;
  std::string message_;
  bool help_ = false;
  bool scene_stale_ = true;
  bool picture_stale_ = true;
  Drag drag_ = Drag::none;
  Point pressed_, mouse_;
  std::vector<std::string> screenshots_;
};

/// Opens the window, and returns the screenshots taken when it is closed.
std::vector<std::string> run_window(const Subject& subject, const SceneOptions& options,
                                    std::FILE* out);

}  // namespace lockstep
