#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "plot/color.hpp"

namespace lockstep {

enum class Stroke { solid, thin, dashed, marked };

constexpr Color ink = Color::of(0x1a1a1a);

/// Points that are not finite, or not positive on a logarithmic axis, leave a gap.
struct Curve {
  std::string label;  ///< In the legend, unless it is empty.
  std::vector<double> x, y;
  std::vector<double> errors;  ///< Of y, drawn as a band. It may be empty.
  Stroke stroke = Stroke::solid;
  std::optional<Color> color;  ///< Default: one that goes by its index.
};

struct Panel {
  std::string x_label, y_label;
  std::vector<Curve> curves;
  std::string note;                                  ///< It heads the legend.
  std::optional<double> level;                       ///< A horizontal line to guide the eye.
  std::vector<std::pair<double, double>> shaded;     ///< Ranges of x.
  std::optional<std::pair<double, double>> y_range;  ///< Default: that of the curves.
  bool logarithmic = false;                          ///< Both axes.
};

struct Figure {
  std::vector<Panel> panels;
  std::size_t columns = 1;
};

/// The bytes of a file. `format` is ".png", ".svg" or ".pdf".
std::string draw(const Figure& figure, const std::string& format);

}  // namespace lockstep
