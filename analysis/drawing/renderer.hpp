#pragma once

#include <memory>

#include "scene/camera.hpp"
#include "scene/clip_plane.hpp"

class vtkRenderWindow;

namespace lockstep {

struct Size {
  int width = 0;
  int height = 0;

  /// Reads a text such as 1600x1200. An empty text gives `usual`. Throws InputError.
  static Size parse(const std::string& text, Size usual);
  Rectangle area() const { return {0, 0, static_cast<double>(width), static_cast<double>(height)}; }
  bool operator==(const Size&) const = default;
};

struct Theme {
  Color paper;
  Color ink;

  /// The name is "white" or "black".
  static Theme named(const std::string& name);
};

/// Draws scenes with VTK. Spheres and sticks are impostors: a flat polygon each, on which a shader
/// finds the surface and its depth.
class Renderer {
 public:
  /// A renderer needs a display. A hidden renderer draws finer than `size`, for smooth edges.
  /// Throws ResourceError.
  Renderer(Size size, Theme theme, bool hidden);
  ~Renderer();

  vtkRenderWindow* window() const;
  Size size() const;

  /// The plane's outline is drawn. The scene must have been cut by it.
  void set_scene(const Scene& scene, const std::optional<ClipPlane>& plane);
  /// Draws into the window, under a layer of its size.
  void show(const Camera& camera, Canvas& layer);
  /// Draws onto a PNG canvas of its size, and shades the hollows.
  void capture(const Camera& camera, Canvas& canvas);

 private:
  struct Parts;
  void render(const Camera& camera);
  /// Returns the depths in pixels, by rows from the top.
  std::vector<float> read_depths(const Camera& camera) const;

  std::unique_ptr<Parts> parts_;
  Color paper_;
  int oversampling_;
  double largest_radius_ = 0;
  bool close_up_ = false;
  bool clears_view_ = false;
};

}  // namespace lockstep
