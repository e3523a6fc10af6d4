#include "drawing/annotations.hpp"

#include <fmt/format.h>

#include "plot/axis.hpp"

namespace lockstep {
namespace {

constexpr double legend_letters = 10.5;  // The legend is this many letters wide.
constexpr std::size_t most_entries = 16;

void draw_scale(Canvas& canvas, const Rectangle& bar, const Legend& legend,
                const Lettering& letters) {
  constexpr int bands = 128;
  const auto height_at = [&](double place) { return bar.bottom - place * bar.height(); };
  for (int band = 0; band < bands; ++band)
    canvas.fill(Rectangle{bar.left, bar.top, bar.right, height_at(1.0 * band / bands)}.corners(),
                legend.color_at((band + 0.5) / bands));
  const Axis axis(legend.range->low, legend.range->high, false, 5);
  for (const Tick& tick : axis.ticks()) {
    if (tick.label.empty()) continue;
    const double y = height_at(axis.place(tick.value));
    canvas.line({bar.right, y}, {bar.right + 0.3 * letters.size, y}, letters.color,
                letters.size / 16);
    canvas.text({bar.right + 0.55 * letters.size, y}, tick.label, letters);
  }
}

void draw_legend(Canvas& canvas, const Rectangle& area, const Legend& legend, const Theme& theme) {
  const Lettering letters = {letter_size(area), theme.ink};
  const double size = letters.size;
  const std::size_t rows = std::min(legend.entries.size(), most_entries);
  const double height = size * (legend.range ? 17 : 2.2 + 1.5 * static_cast<double>(rows));
  double width = std::max(legend_letters * size, canvas.width_of(legend.title, letters) + size);
  for (std::size_t row = 0; row < rows; ++row)
    width = std::max(width, canvas.width_of(legend.entries[row].first, letters) + 2 * size);
  const double left = area.right - width;
  const double top = (area.top + area.bottom - height) / 2;
  canvas.fill(Rectangle{left - size / 2, top - size / 2, area.right, top + height}.corners(),
              theme.paper.faded(0.8));
  canvas.text({left, top + size / 2}, legend.title, letters);
  if (legend.range)
    draw_scale(canvas, {left, top + 2.2 * size, left + 1.3 * size, top + 16 * size}, legend,
               letters);
  for (std::size_t row = 0; row < rows; ++row) {
    const Point at = {left + size / 2, top + size * (2.3 + 1.5 * static_cast<double>(row))};
    if (row + 1 == most_entries && legend.entries.size() > most_entries)
      return canvas.text({left, at.y}, fmt::format("and {} more", legend.entries.size() - row),
                         letters);
    canvas.disc(at, size / 2, legend.entries[row].second);
    canvas.ring(at, size / 2, theme.ink.faded(0.6), size / 16);
    canvas.text({at.x + size, at.y}, legend.entries[row].first, letters);
  }
}

void draw_axes(Canvas& canvas, const Rectangle& area, const Camera& camera, const Theme& theme) {
  const double size = letter_size(area);
  const Point origin = {area.left + 4.2 * size, area.bottom - 4.2 * size};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Point along = {camera.right()[axis], -camera.up()[axis]};
    const double length = std::hypot(along.x, along.y);
    if (length < 0.15) continue;
    const auto at = [&](double beyond, double aside) {
      const double ahead = 2.7 * length + beyond;
      return Point{origin.x + size * (ahead * along.x - aside * along.y) / length,
                   origin.y + size * (ahead * along.y + aside * along.x) / length};
    };
    canvas.line(origin, at(-0.4, 0), theme.ink, size / 10);
    canvas.fill(std::array{at(0, 0), at(-0.6, 0.22), at(-0.6, -0.22)}, theme.ink);
    canvas.text(at(0.6, 0), std::string(1, "xyz"[axis]), {size, theme.ink, 0.5});
  }
}

}  // namespace

double letter_size(const Rectangle& area) {
  return std::min(area.height() / 42, area.width() / 50);
}

Rectangle room_for_scene(const Rectangle& area, bool bare) {
  const double size = letter_size(area);
  if (bare) return {area.left + size, area.top + size, area.right - size, area.bottom - size};
  return {area.left + 8 * size, area.top + 2.5 * size, area.right - (legend_letters + 1.5) * size,
          area.bottom - 2.5 * size};
}

void annotate(Canvas& canvas, const Rectangle& area, const Scene& scene, const Camera& camera,
              const Theme& theme) {
  const double size = letter_size(area);
  draw_legend(canvas, area, scene.legend, theme);
  draw_axes(canvas, area, camera, theme);
  const Lettering letters = {size, theme.ink};
  canvas.fill(Rectangle{area.left, area.top,
                        area.left + 1.5 * size + canvas.width_of(scene.caption, letters),
                        area.top + 2.3 * size}
                  .corners(),
              theme.paper.faded(0.8));
  canvas.text({area.left + size, area.top + 1.3 * size}, scene.caption, letters);
}

}  // namespace lockstep
