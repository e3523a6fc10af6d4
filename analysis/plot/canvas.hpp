#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/integers.hpp"
#include "plot/color.hpp"

struct _cairo;  // NOLINT(bugprone-reserved-identifier): Cairo's name

namespace lockstep {

/// From the top left corner.
struct Point {
  double x = 0;
  double y = 0;
};

struct Rectangle {
  double left = 0, top = 0, right = 0, bottom = 0;

  double width() const { return right - left; }
  double height() const { return bottom - top; }
  bool contains(Point p) const {
    return p.x >= left && p.x <= right && p.y >= top && p.y <= bottom;
  }
  std::vector<Point> corners() const {
    return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
  }
};

struct Lettering {
  double size = 10;
  Color color;
  double anchor =
      0;  ///< 0 for the text's start at the point, 0.5 for its middle and 1 for its end.
  bool bold = false;
  bool upright = false;  ///< Read from the bottom to the top.
};

/// Something to draw on with Cairo, which needs no display.
class Canvas {
 public:
  /// `format` is ".png", ".svg" or ".pdf". A PNG has `scale` pixels to a unit, and starts clear.
  Canvas(const std::string& format, double width, double height, double scale = 1);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  void stroke(std::span<const Point> path, Color color, double width, bool dashed = false);
  void line(Point from, Point to, Color color, double width);
  void fill(std::span<const Point> outline, Color color);
  void disc(Point centre, double radius, Color color);
  void ring(Point centre, double radius, Color color, double width);
  /// Capitals are centred on the point's height.
  void text(Point at, const std::string& text, const Lettering& style);
  double width_of(const std::string& text, const Lettering& style);
  void clip(const Rectangle& area);
  void unclip();

  /// Of a PNG, by rows from the top: 0xAARRGGBB, with the opacity multiplied in.
  std::span<u32> pixels();
  /// Must follow any writing to those.
  void pixels_changed();
  /// The bytes of the file. Nothing may be drawn after this.
  std::string finish();

 private:
  void trace(std::span<const Point> path, Color color);
  std::string prepare(const std::string& text, const Lettering& style);

  std::string bytes_;
  _cairo* context_;
};

}  // namespace lockstep
