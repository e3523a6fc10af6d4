// What only the window draws: the bar with buttons and the slider, and panels of text.
#pragma once

#include "drawing/renderer.hpp"

namespace lockstep {

class ControlBar {
 public:
  enum class Part { none, back, play, forward, slider };

  explicit ControlBar(Size window);

  /// Returns the part of the window above the bar.
  Rectangle above() const { return {0, 0, area_.right, area_.top}; }
  Part part_at(Point point) const;
  /// Returns the frame that a point on the slider stands for.
  std::size_t frame_at(Point point, std::size_t frames) const;

  void draw(Canvas& canvas, const Theme& theme, bool playing, std::size_t frame, std::size_t frames,
            const std::string& status) const;

 private:
  Rectangle area_;
  Rectangle slider_;
};

/// Draws lines of text on a card, whose top left corner is given. A tab begins a second column.
void draw_card(Canvas& canvas, const Theme& theme, Point corner,
               const std::vector<std::string>& lines);

}  // namespace lockstep
