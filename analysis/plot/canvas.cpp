#include "plot/canvas.hpp"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <cairo.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

cairo_status_t append(void* bytes, const unsigned char* data, unsigned length) {
  static_cast<std::string*>(bytes)->append(data, data + length);
  return CAIRO_STATUS_SUCCESS;
}

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS)
    throw ResourceError(fmt::format("cannot draw: {}", cairo_status_to_string(status)));
}

}  // namespace

Canvas::Canvas(const std::string& format, double width, double height, double scale) {
  const auto pixels = [&](double length) { return static_cast<int>(std::lround(length * scale)); };
  cairo_surface_t* surface =
      format == ".svg" ? cairo_svg_surface_create_for_stream(append, &bytes_, width, height)
      : format == ".pdf"
          ? cairo_pdf_surface_create_for_stream(append, &bytes_, width, height)
          : cairo_image_surface_create(CAIRO_FORMAT_ARGB32, pixels(width), pixels(height));
  context_ = cairo_create(surface);
  cairo_surface_destroy(surface);
  if (format == ".png") cairo_scale(context_, scale, scale);
  cairo_set_line_join(context_, CAIRO_LINE_JOIN_ROUND);
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_set_font_options(context_, options);
  cairo_font_options_destroy(options);
}

Canvas::~Canvas() { cairo_destroy(context_); }

void Canvas::trace(std::span<const Point> path, Color color) {
  cairo_set_source_rgba(context_, color.red, color.green, color.blue, color.opacity);
  cairo_new_path(context_);
  // Cairo's coordinates have 24 bits before the point.
  for (const Point& point : path)
    cairo_line_to(context_, std::clamp(point.x, -1e5, 1e5), std::clamp(point.y, -1e5, 1e5));
}

void Canvas::stroke(std::span<const Point> path, Color color, double width, bool dashed) {
  const std::array dashes = {4 * width, 2.5 * width};
  trace(path, color);
  cairo_set_line_width(context_, width);
  cairo_set_dash(context_, dashes.data(), dashed ? 2 : 0, 0);
  cairo_stroke(context_);
}

void Canvas::line(Point from, Point to, Color color, double width) {
  stroke(std::array{from, to}, color, width);
}

void Canvas::fill(std::span<const Point> outline, Color color) {
  trace(outline, color);
  cairo_fill(context_);
}

void Canvas::disc(Point centre, double radius, Color color) {
  trace({}, color);
  cairo_arc(context_, centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_fill(context_);
}

void Canvas::ring(Point centre, double radius, Color color, double width) {
  trace({}, color);
  cairo_arc(context_, centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_set_line_width(context_, width);
  cairo_stroke(context_);
}

// A name that is not UTF-8 would end all drawing.
std::string Canvas::prepare(const std::string& text, const Lettering& style) {
  cairo_select_font_face(context_, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                         style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(context_, style.size);
  cairo_glyph_t* glyphs = nullptr;
  int count = 0;
  const cairo_status_t status =
      cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(context_), 0, 0, text.c_str(), -1,
                                       &glyphs, &count, nullptr, nullptr, nullptr);
  cairo_glyph_free(glyphs);
  std::string shown = text;
  if (status == CAIRO_STATUS_INVALID_STRING)
    std::ranges::replace_if(
        shown, [](unsigned char c) { return c > 127; }, '?');
  return shown;
}

double Canvas::width_of(const std::string& text, const Lettering& style) {
  cairo_text_extents_t extents;
  cairo_text_extents(context_, prepare(text, style).c_str(), &extents);
  return extents.x_advance;
}

void Canvas::text(Point at, const std::string& text, const Lettering& style) {
  const double width = width_of(text, style);
  trace({}, style.color);
  cairo_save(context_);
  cairo_translate(context_, at.x, at.y);
  if (style.upright) cairo_rotate(context_, -std::numbers::pi / 2);
  cairo_move_to(context_, -style.anchor * width, 0.365 * style.size);
  cairo_show_text(context_, prepare(text, style).c_str());
  cairo_restore(context_);
}

void Canvas::clip(const Rectangle& area) {
  trace(area.corners(), {});
  cairo_clip(context_);
}

void Canvas::unclip() { cairo_reset_clip(context_); }

std::span<u32> Canvas::pixels() {
  check(cairo_status(context_));
  cairo_surface_t* surface = cairo_get_target(context_);
  cairo_surface_flush(surface);
  return {reinterpret_cast<u32*>(cairo_image_surface_get_data(surface)),
          static_cast<std::size_t>(cairo_image_surface_get_width(surface)) *
              cairo_image_surface_get_height(surface)};
}

void Canvas::pixels_changed() { cairo_surface_mark_dirty(cairo_get_target(context_)); }

std::string Canvas::finish() {
  check(cairo_status(context_));
  cairo_surface_t* surface = cairo_get_target(context_);
  if (cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE)
    check(cairo_surface_write_to_png_stream(surface, append, &bytes_));
  cairo_surface_finish(surface);
  check(cairo_surface_status(surface));
  return std::move(bytes_);
}

}  // namespace lockstep
