// Columns of thermo.csv against one another.
#include <algorithm>

#include "lockstep/errors.hpp"
#include "measure/analysis.hpp"
#include "measure/atom_stress.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

struct ThermoSeries {
  std::string name, unit;
  std::vector<double> values;

  std::string label() const {
    std::string words = name;
    if (name.starts_with("stress_") || name.starts_with("strain_"))
      std::ranges::replace(words, '_', ' ');
    return words;
  }
};

/// Besides the table's own columns, this knows the step, the time, and stresses such as stress_xx,
/// which is -pxx.
ThermoSeries series_named(const ThermoTable& table, const std::string& name,
                          std::span<const u64> rows) {
  if (name == "time") return {name, Symbols(table.units).time, table.values(name, rows)};
  if (name == "step") {
    std::vector<double> steps(rows.size());
    std::ranges::transform(rows, steps.begin(),
                           [&](u64 row) { return static_cast<double>(table.timeline.steps[row]); });
    return {name, "", steps};
  }
  if (table.find(name) != nullptr || !name.starts_with("stress_"))
    return {name, table.unit_of(name), table.values(name, rows)};
  const StressUnit unit(table.units, table.dimension);
  std::vector<double> stresses = table.values("p" + name.substr(name.find('_') + 1), rows);
  for (double& stress : stresses) stress *= -unit.per_pressure;
  return {name, unit.symbol, stresses};
}

}  // namespace

Result column_curves(const ThermoTable& table, const Settings& settings) {
  const std::vector<u64> rows = choose_frames(table.timeline, settings.frames);
  const ThermoSeries x =
      series_named(table, settings.against.empty() ? "time" : settings.against, rows);
  Result result{rows, {{x.name, x.values}}, {{}, 2}};
  std::vector<Panel>& panels = result.figure.panels;
  std::vector<std::string> units;
  for (const std::string& name : settings.columns) {
    if (std::ranges::count(result.table, name, &Column::name) > 0)
      throw InputError("the column '" + name + "' is named twice");
    const ThermoSeries y = series_named(table, name, rows);
    result.table.push_back({name, y.values});
    const auto [least, most] = std::ranges::minmax_element(y.values);
    for (const auto& [suffix, at] : {std::pair("_max", most), std::pair("_min", least)}) {
      result.findings.push_back({name + suffix, {*at}, y.unit});
      result.findings.push_back({name + suffix + "_at", {x.values[at - y.values.begin()]}, x.unit});
    }

    // Columns with the same unit share a panel.
    const Curve curve{y.label(), x.values, y.values, {}, stroke_for(rows.size())};
    const auto index = std::ranges::find(units, y.unit) - units.begin();
    if (y.unit.empty() || index == std::ssize(units)) {
      units.push_back(y.unit);
      panels.push_back({with_unit(x.label(), x.unit), with_unit(y.label(), y.unit), {curve}});
    } else {
      Panel& panel = panels[index];
      panel.curves.push_back(curve);
      panel.y_label.insert(panel.y_label.size() - with_unit("", y.unit).size(), ", " + y.label());
    }
  }
  for (Panel& panel : panels) {
    if (panel.curves.size() == 1) panel.curves.front().label.clear();
    if (panel.curves.size() > 3) panel.y_label = units[&panel - panels.data()];
  }
  result.table.push_back({"thermo_row", {rows.begin(), rows.end()}});
  return result;
}

}  // namespace lockstep
