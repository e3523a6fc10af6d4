#include "plot/figure.hpp"

#include <algorithm>
#include <cmath>

#include "plot/axis.hpp"
#include "plot/canvas.hpp"

namespace lockstep {
namespace {

// Sizes are in points. A PNG has 300 pixels to the inch.
constexpr double panel_width = 360;
constexpr double panel_height = 252;
constexpr double pixels_per_point = 300.0 / 72;
constexpr double legend_row = 12.5;
constexpr double legend_sample = 22;
constexpr double scale_room = 48;
constexpr Lettering title_letters = {10.5, ink, 0.5};
constexpr Lettering small_letters = {9, ink};

bool drawable(const Panel& panel, const Curve& curve, std::size_t index) {
  const double x = curve.x[index];
  const double y = curve.y[index];
  return std::isfinite(x) && std::isfinite(y) && (!panel.logarithmic || (x > 0 && y > 0)) &&
         (!panel.logarithmic_y || y > 0);
}

double half_cell(const std::vector<double>& middles) {
  return middles.size() > 1 ? (middles[1] - middles[0]) / 2 : 0.5;
}

Axis axis_of(const Panel& panel, std::vector<double> Curve::*values) {
  const bool vertical = values == &Curve::y;
  if (panel.map) {
    const std::vector<double>& middles = vertical ? panel.map->y : panel.map->x;
    return {middles.front() - half_cell(middles), middles.back() + half_cell(middles), false, 5};
  }
  double low = vertical ? panel.level.value_or(HUGE_VAL) : HUGE_VAL;
  double high = vertical ? panel.level.value_or(-HUGE_VAL) : -HUGE_VAL;
  bool marked = false;
  for (const Curve& curve : panel.curves) {
    marked = marked || curve.stroke == Stroke::marked || curve.stroke == Stroke::points;
    for (std::size_t index = 0; index < curve.x.size(); ++index) {
      if (!drawable(panel, curve, index) && (vertical || panel.logarithmic)) continue;
      low = std::min(low, (curve.*values)[index]);
      const bool banded = vertical && !curve.errors.empty() && std::isfinite(curve.errors[index]);
      high = std::max(high, (curve.*values)[index] + (banded ? curve.errors[index] : 0));
    }
  }
  if (vertical && panel.y_range) std::tie(low, high) = *panel.y_range;
  const double margin = vertical || marked ? 0.06 : 0;
  if (panel.logarithmic || (vertical && panel.logarithmic_y)) {
    const double factor = std::pow(high / low, margin);
    return {low / factor, high * factor, true, 5};
  }
  const double span = high - low;
  const bool from_zero = low >= 0 && low < 0.06 * span;
  return {from_zero ? 0 : low - margin * span, high + margin * span, false, 5};
}

/// Keeps the highest and the lowest of the points that are too close in x to tell apart.
std::vector<Point> sparse(const std::vector<Point>& points) {
  std::vector<Point> kept;
  for (auto first = points.begin(); first != points.end();) {
    const auto past =
        std::find_if(first, points.end(), [&](Point p) { return std::abs(p.x - first->x) > 0.25; });
    const auto [a, b] =
        std::minmax_element(first, past, [](Point p, Point q) { return p.y < q.y; });
    kept.push_back(*std::min(a, b));
    if (a != b) kept.push_back(*std::max(a, b));
    first = past;
  }
  return kept;
}

class PanelPainter {
 public:
  PanelPainter(Canvas& canvas, const Panel& panel)
      : canvas_(canvas),
        panel_(panel),
        x_(axis_of(panel, &Curve::x)),
        y_(axis_of(panel, &Curve::y)) {}

  /// Returns the room that the vertical axis needs.
  double margin() const {
    double widest = 0;
    for (const Tick& tick : y_.ticks())
      widest = std::max(widest, canvas_.width_of(tick.label, small_letters));
    return widest + 30;
  }

  void paint(const Rectangle& area, double margin) {
    frame_ = {area.left + margin, area.top + 10, area.right - 16, area.bottom - 36};
    if (panel_.map) {
      frame_.right -= scale_room;
      paint_map(*panel_.map);
      return paint_axes(area);
    }
    make_room_for_legend();
    canvas_.clip(frame_);
    for (const auto& [from, to] : panel_.shaded)
      canvas_.fill(Rectangle{across(from), frame_.top, across(to), frame_.bottom}.corners(),
                   ink.faded(0.08));
    if (panel_.level)
      canvas_.line({frame_.left, up(*panel_.level)}, {frame_.right, up(*panel_.level)},
                   ink.faded(0.35), 0.6);
    for (std::size_t index = 0; index < panel_.curves.size(); ++index) paint_curve(index);
    canvas_.unclip();
    paint_axes(area);
    paint_legend();
  }

 private:
  double across(double x) const { return frame_.left + x_.place(x) * frame_.width(); }
  double up(double y) const { return frame_.bottom - y_.place(y) * frame_.height(); }

  void paint_map(const Heatmap& map) {
    double highest = 0;
    for (const double value : map.values)
      highest = std::isfinite(value) ? std::max(highest, value) : highest;
    const Axis scale(0, highest, false, 5);
    const double dx = half_cell(map.x), dy = half_cell(map.y);
    // Each cell reaches a little under the next, which leaves no seams.
    for (std::size_t cell = 0; cell < map.values.size(); ++cell) {
      const double x = map.x[cell % map.x.size()], y = map.y[cell / map.x.size()];
      if (std::isfinite(map.values[cell]))
        canvas_.fill(
            Rectangle{across(x - dx), up(y + dy) - 0.3, across(x + dx) + 0.3, up(y - dy)}.corners(),
            scale_color(scale.place(map.values[cell])));
    }
    const double left = frame_.right + 8;
    constexpr int shades = 64;
    for (int shade = 0; shade < shades; ++shade)
      canvas_.fill(
          Rectangle{left, frame_.top, left + 9, frame_.bottom - frame_.height() * shade / shades}
              .corners(),
          scale_color((shade + 0.5) / shades));
    for (const Tick& tick : scale.ticks())
      canvas_.text({left + 12, frame_.bottom - scale.place(tick.value) * frame_.height()},
                   tick.label, small_letters);
    canvas_.text({left + 44, frame_.top + frame_.height() / 2}, map.label,
                 {title_letters.size, ink, 0.5, false, true});
  }

  void paint_line(const std::vector<Point>& points, std::size_t index) {
    const Stroke stroke = panel_.curves[index].stroke;
    canvas_.stroke(points, color_of(index),
                   stroke == Stroke::thin     ? 0.6
                   : stroke == Stroke::dashed ? 1.1
                                              : 1.4,
                   stroke == Stroke::dashed);
  }

  Color color_of(std::size_t index) const {
    return panel_.curves[index].color.value_or(distinct_color(index));
  }

  void paint_curve(std::size_t which) {
    const Curve& curve = panel_.curves[which];
    for (std::size_t first = 0, past = 0; first < curve.x.size(); first = ++past) {
      while (past < curve.x.size() && drawable(panel_, curve, past)) ++past;
      paint_stretch(which, first, past);
    }
  }

  void paint_stretch(std::size_t which, std::size_t first, std::size_t past) {
    const Curve& curve = panel_.curves[which];
    std::vector<Point> points, above, below;
    for (std::size_t index = first; index < past; ++index) {
      const double x = across(curve.x[index]);
      points.push_back({x, up(curve.y[index])});
      if (curve.errors.empty() || !std::isfinite(up(curve.y[index] - curve.errors[index])))
        continue;
      above.push_back({x, up(curve.y[index] + curve.errors[index])});
      below.push_back({x, up(curve.y[index] - curve.errors[index])});
    }
    above = sparse(above);
    below = sparse(below);
    above.insert(above.end(), below.rbegin(), below.rend());
    canvas_.fill(above, color_of(which).faded(0.22));
    points = sparse(points);
    if (curve.stroke != Stroke::points) paint_line(points, which);
    for (const Point& point : points) {
      if (curve.stroke == Stroke::marked || curve.stroke == Stroke::points || points.size() == 1)
        canvas_.disc(point, 2.4, color_of(which));
    }
  }

  void paint_axes(const Rectangle& area) {
    std::vector<Point> border = frame_.corners();
    border.insert(border.end(), {border[0], border[1]});
    canvas_.stroke(border, ink, 0.8);
    for (const Tick& tick : x_.ticks()) {
      const double x = across(tick.value);
      const double length = tick.label.empty() ? 2 : 4;
      canvas_.line({x, frame_.bottom}, {x, frame_.bottom - length}, ink, 0.6);
      canvas_.line({x, frame_.top}, {x, frame_.top + length}, ink, 0.6);
      canvas_.text({x, frame_.bottom + 9}, tick.label, {small_letters.size, ink, 0.5});
    }
    for (const Tick& tick : y_.ticks()) {
      const double y = up(tick.value);
      const double length = tick.label.empty() ? 2 : 4;
      canvas_.line({frame_.left, y}, {frame_.left + length, y}, ink, 0.6);
      canvas_.line({frame_.right, y}, {frame_.right - length, y}, ink, 0.6);
      canvas_.text({frame_.left - 4, y}, tick.label, {small_letters.size, ink, 1});
    }
    canvas_.text({frame_.left + frame_.width() / 2, area.bottom - 12}, panel_.x_label,
                 title_letters);
    canvas_.text({area.left + 12, frame_.top + frame_.height() / 2}, panel_.y_label,
                 {title_letters.size, ink, 0.5, false, true});
  }

  /// Counts the points along the curves that a legend in this place would hide.
  std::size_t hidden_by(const Rectangle& place) const {
    std::size_t hidden = 0;
    for (const Curve& curve : panel_.curves) {
      const std::size_t stride = curve.x.size() / 2000 + 1;
      for (std::size_t to = 0; to < curve.x.size(); to += stride) {
        const std::size_t from = std::max(to, stride) - stride;
        for (const double part : {0.2, 0.4, 0.6, 0.8, 1.0})
          hidden += place.contains({std::lerp(across(curve.x[from]), across(curve.x[to]), part),
                                    std::lerp(up(curve.y[from]), up(curve.y[to]), part)})
                        ? 1
                        : 0;
      }
    }
    return hidden;
  }

  /// Puts the legend where it hides the least. If every place hides something, the axis grows to
  /// make room.
  void make_room_for_legend() {
    double width = canvas_.width_of(panel_.note, small_letters);
    double height = panel_.note.empty() ? 0 : legend_row;
    for (const Curve& curve : panel_.curves) {
      if (curve.label.empty()) continue;
      width = std::max(width, legend_sample + canvas_.width_of(curve.label, small_letters));
      height += legend_row;
    }
    std::vector<Rectangle> places;
    for (const double down : {0.0, 1.0, 0.5}) {
      for (const double right : {1.0, 0.0, 0.5}) {
        const double left = frame_.left + 7 + right * (frame_.width() - 20 - width);
        const double top = frame_.top + 7 + down * (frame_.height() - 14 - height);
        places.push_back({left, top, left + width + 6, top + height});
      }
    }
    legend_ =
        std::ranges::min(places, {}, [&](const Rectangle& place) { return hidden_by(place); });
    if (hidden_by(legend_) == 0 || height > frame_.height() / 3) return;
    y_ = y_.stretched(frame_.height() / (frame_.height() - height - 5));
    legend_ = places.front();
  }

  void paint_legend() {
    canvas_.fill(legend_.corners(), {1, 1, 1, 0.8});
    Point at = {legend_.left + 3, legend_.top + legend_row / 2};
    canvas_.text(at, panel_.note, small_letters);
    if (!panel_.note.empty()) at.y += legend_row;
    for (std::size_t index = 0; index < panel_.curves.size(); ++index) {
      if (panel_.curves[index].label.empty()) continue;
      paint_line({at, {at.x + legend_sample - 5, at.y}}, index);
      canvas_.text({at.x + legend_sample, at.y}, panel_.curves[index].label, small_letters);
      at.y += legend_row;
    }
  }

  Canvas& canvas_;
  const Panel& panel_;
  Axis x_;
  Axis y_;
  Rectangle frame_;
  Rectangle legend_;
};

}  // namespace

std::string draw(const Figure& figure, const std::string& format) {
  const std::size_t columns = std::clamp<std::size_t>(figure.panels.size(), 1, figure.columns);
  const std::size_t rows = std::max<std::size_t>(1, (figure.panels.size() + columns - 1) / columns);
  const double height = rows > 1 ? 0.75 * panel_height : panel_height;
  const Rectangle page = {0, 0, panel_width * static_cast<double>(columns),
                          height * static_cast<double>(rows)};
  Canvas canvas(format, page.right, page.bottom, pixels_per_point);
  canvas.fill(page.corners(), {1, 1, 1});

  std::vector<PanelPainter> painters;
  std::vector<double> margins(columns);
  for (const Panel& panel : figure.panels) {
    double& margin = margins[painters.size() % columns];
    margin = std::max(margin, painters.emplace_back(canvas, panel).margin());
  }
  for (std::size_t index = 0; index < painters.size(); ++index) {
    const std::size_t row = index / columns;
    const double left = panel_width * static_cast<double>(index % columns);
    const double top = height * static_cast<double>(row);
    painters[index].paint({left, top, left + panel_width, top + height}, margins[index % columns]);
  }
  return canvas.finish();
}

}  // namespace lockstep
