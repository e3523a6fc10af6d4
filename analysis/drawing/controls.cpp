#include "drawing/controls.hpp"

namespace lockstep {
namespace {

// Sizes are in pixels.
constexpr double bar_height = 44;
constexpr double button_width = 40;
constexpr double status_width = 250;
constexpr double letters = 14;

}  // namespace

ControlBar::ControlBar(Size window) : area_(window.area()) {
  area_.top = std::max(area_.bottom - bar_height, area_.bottom / 2);
  const double left = 3 * button_width + 20;
  slider_ = {left, area_.top, std::max(left + 1, area_.right - status_width), area_.bottom};
}

ControlBar::Part ControlBar::part_at(Point point) const {
  if (!area_.contains(point) || point.x > slider_.right + 10) return Part::none;
  return static_cast<Part>(1 + std::min(3, static_cast<int>(point.x / button_width)));
}

std::size_t ControlBar::frame_at(Point point, std::size_t frames) const {
  return static_cast<std::size_t>(
      std::lround(std::clamp((point.x - slider_.left) / slider_.width(), 0.0, 1.0) *
                  static_cast<double>(frames - 1)));
}

void ControlBar::draw(Canvas& canvas, const Theme& theme, bool playing, std::size_t frame,
                      std::size_t frames, const std::string& status) const {
  const double y = (area_.top + area_.bottom) / 2;
  const auto arrow = [&](double base, double tip) {
    canvas.fill(std::array{Point{base, y - 8}, Point{tip, y}, Point{base, y + 8}}, theme.ink);
  };
  const auto post = [&](double x, double width) {
    canvas.line({x, y - 8}, {x, y + 8}, theme.ink, width);
  };
  canvas.fill(area_.corners(), blend(theme.paper, theme.ink, 0.08));
  post(0.5 * button_width - 5, 2);
  arrow(0.5 * button_width + 6, 0.5 * button_width - 4);
  if (playing) {
    for (const double side : {-4, 4}) post(1.5 * button_width + side, 4);
  } else {
    arrow(1.5 * button_width - 6, 1.5 * button_width + 9);
  }
  arrow(2.5 * button_width - 6, 2.5 * button_width + 4);
  post(2.5 * button_width + 5, 2);

  const Point knob = {slider_.left + slider_.width() * static_cast<double>(frame) /
                                         std::max(1.0, static_cast<double>(frames - 1)),
                      y};
  canvas.line({slider_.left, y}, {slider_.right, y}, theme.ink.faded(0.25), 4);
  canvas.line({slider_.left, y}, knob, distinct_color(0), 4);
  canvas.disc(knob, 8, distinct_color(0));
  canvas.text({slider_.right + 20, y}, status, {letters, theme.ink});
  canvas.text({area_.right - 12, y}, "h: help", {letters, theme.ink.faded(0.6), 1});
}

void draw_card(Canvas& canvas, const Theme& theme, Point corner,
               const std::vector<std::string>& lines) {
  constexpr double row = 1.5 * letters;
  const Lettering style = {letters, theme.ink};
  const auto cell = [](const std::string& line, std::size_t column) {
    const std::size_t tab = line.find('\t');
    return column == 0 ? line.substr(0, tab) : tab == std::string::npos ? "" : line.substr(tab + 1);
  };
  std::array<double, 2> widths{};
  for (const std::string& line : lines) {
    for (const std::size_t column : {0, 1})
      widths[column] = std::max(widths[column], canvas.width_of(cell(line, column), style));
  }
  const Rectangle card = {corner.x, corner.y,
                          corner.x + widths[0] + widths[1] + (widths[1] > 0 ? 4 : 2) * letters,
                          corner.y + row * static_cast<double>(lines.size()) + letters};
  canvas.fill(card.corners(), blend(theme.paper, theme.ink, 0.08).faded(0.94));
  double y = card.top + (letters + row) / 2;
  for (const std::string& line : lines) {
    canvas.text({card.left + letters, y}, cell(line, 0), style);
    canvas.text({card.left + widths[0] + 3 * letters, y}, cell(line, 1), style);
    y += row;
  }
}

}  // namespace lockstep
