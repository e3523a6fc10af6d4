#include "measure/variable_bins.hpp"

#include <algorithm>

#include "source/symbols.hpp"

namespace lockstep {

std::size_t VariableBins::size() const {
  std::size_t count = 1;
  for (const Axis& axis : axes) count *= axis.count;
  return count;
}

std::optional<std::size_t> VariableBins::bin_of(std::span<const double> values) const {
  std::size_t bin = 0, stride = 1;
  for (const Axis& axis : axes) {
    const auto count = static_cast<double>(axis.count);
    double place = std::floor((values[axis.variable] - axis.first) / axis.spacing + 0.5);
    if (axis.periodic) place -= count * std::floor(place / count);
    if (!(place >= 0 && place < count)) return std::nullopt;
    bin += stride * static_cast<std::size_t>(place);
    stride *= axis.count;
  }
  return bin;
}

std::size_t VariableBins::place_of(std::size_t bin, std::size_t axis) const {
  for (const Axis& faster : std::span(axes).first(axis)) bin /= faster.count;
  return bin % axes[axis].count;
}

void VariableBins::go_to(std::size_t bin, std::span<double> values) const {
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    values[axes[axis].variable] =
        axes[axis].first + axes[axis].spacing * static_cast<double>(place_of(bin, axis));
}

std::vector<double> free_energies_of(std::vector<double> probabilities, double thermal_energy) {
  const double most = std::ranges::max(probabilities);
  for (double& value : probabilities)
    value = value > 0 ? thermal_energy * std::log(most / value) : NAN;
  return probabilities;
}

Figure landscape_figure(const VariableBins& bins, const Landscape& landscape,
                        const std::vector<CollectiveVariable>& variables, const UnitSystem& units,
                        double thermal_energy) {
  const Symbols symbols(units);
  const std::string energy = with_unit("free energy", symbols.energy);
  Figure figure = {.columns = 2};
  for (std::size_t axis = 0; axis < bins.axes.size(); ++axis) {
    const VariableBins::Axis& own = bins.axes[axis];
    const CollectiveVariable& variable = variables[own.variable];
    std::vector<double> sums(own.count);
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
      if (!std::isnan(landscape.values[bin]))
        sums[bins.place_of(bin, axis)] += std::exp(-landscape.values[bin] / thermal_energy);
    }
    const Curve curve = {"", evenly_spaced(own.count, own.spacing, own.first),
                         free_energies_of(sums, thermal_energy),
                         bins.axes.size() == 1 ? landscape.errors : std::vector<double>()};
    figure.panels.push_back(
        {with_unit(variable.name, variable.angular()                          ? "rad"
                                  : variable.dimension() == Dimension::length ? symbols.length
                                                                              : ""),
         energy,
         {curve}});
  }
  if (bins.axes.size() != 2) return figure;
  const Panel &first = figure.panels[0], &second = figure.panels[1];
  const Panel map = {
      .x_label = first.x_label,
      .y_label = second.x_label,
      .map = Heatmap{energy, first.curves[0].x, second.curves[0].x, landscape.values}};
  figure.panels.insert(figure.panels.begin(), map);
  return figure;
}

}  // namespace lockstep
