#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "plot/color.hpp"

namespace lockstep {

enum class Stroke { solid, thin, dashed, marked, points };

/// Marks the points of a curve that has few.
inline Stroke stroke_for(std::size_t points) {
  return points > 40 ? Stroke::solid : Stroke::marked;
}

constexpr Color ink = Color::of(0x1a1a1a);

/// Points that are not finite, or not positive on a logarithmic axis, leave a gap.
struct Curve {
  std::string label;  ///< The legend shows the label, unless it is empty.
  std::vector<double> x, y;
  std::vector<double> errors;  ///< The errors of y, if any, are drawn as a band.
  Stroke stroke = Stroke::solid;
  std::optional<Color> color;  ///< By default, the curve's index chooses its colour.
};

/// Values on an even grid, drawn as colours. One that is not finite is left white.
struct Heatmap {
  std::string label;
  std::vector<double> x, y;    ///< The middles of the cells.
  std::vector<double> values;  ///< By y, and then by x.
};

struct Panel {
  std::string x_label, y_label;
  std::vector<Curve> curves;
  std::string note;             ///< The note heads the legend.
  std::optional<double> level;  ///< A horizontal line at this level guides the eye.
  std::vector<std::pair<double, double>> shaded;     ///< These ranges of x are shaded.
  std::optional<std::pair<double, double>> y_range;  ///< By default, it fits the curves.
  bool logarithmic = false;                          ///< This applies to both axes.
  bool logarithmic_y = false;
  std::optional<Heatmap> map;  ///< It takes the place of the curves.
};

struct Figure {
  std::vector<Panel> panels;
  std::size_t columns = 1;
};

/// Returns the bytes of a file. `format` is ".png", ".svg" or ".pdf".
std::string draw(const Figure& figure, const std::string& format);

}  // namespace lockstep
