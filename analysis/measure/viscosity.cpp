// Green and Kubo: the shear viscosity is V / kT times the integral of <P_xy(0) P_xy(t)>.
#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "cli/terminal.hpp"
#include "lockstep/errors.hpp"
#include "measure/atom_series.hpp"
#include "series/correlation.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

constexpr std::size_t blocks = 20;

/// The independent shear stresses that the table has. In a fluid, all five are alike.
std::vector<std::vector<double>> shear_stresses(const ThermoTable& table,
                                                std::span<const u64> rows) {
  std::vector<std::vector<double>> stresses;
  for (const char* name : {"pxy", "pxz", "pyz"}) {
    if (table.find(name) != nullptr) stresses.push_back(table.values(name, rows));
  }
  if (stresses.empty()) {
    throw InputError(
        fmt::format("'{}' has no shear stress. Run with output.thermo: {{every: 5, columns: [pxy, "
                    "pxz, pyz, pxx, pyy, pzz]}}",
                    table.name));
  }
  if (table.find("pxx") == nullptr || table.find("pyy") == nullptr || table.find("pzz") == nullptr)
    return stresses;
  std::vector<double> x = table.values("pxx", rows);
  std::vector<double> y = table.values("pyy", rows);
  const std::vector<double> z = table.values("pzz", rows);
  for (std::size_t row = 0; row < rows.size(); ++row)
    std::tie(x[row], y[row]) = std::pair(
        (x[row] - y[row]) / 2, (x[row] + y[row] - 2 * z[row]) / (2 * std::numbers::sqrt3));
  stresses.insert(stresses.end(), {x, y});
  return stresses;
}

/// Twice as far as the correlation stands out of its noise.
std::size_t usual_lags(const MeanCurve& correlation, std::size_t most) {
  std::size_t lag = 1;
  while (lag < most && correlation.at(lag).value > correlation.at(lag).error) ++lag;
  if (2 * lag >= most)
    warn(
        "the stress stays correlated for much of the run. The system is solid, or the run is too "
        "short");
  return 2 * lag + 1;
}

}  // namespace

Result viscosity(const ThermoTable& table, const Settings& settings) {
  const std::vector<u64> rows = choose_frames(table.timeline, settings.frames);
  const std::vector<std::vector<double>> stresses = shear_stresses(table, rows);
  const double spacing = even_spacing(table.timeline, rows, 10 * blocks);
  warn_of_friction(table.timeline, rows);
  const UnitSystem& units = table.units;
  const double temperature = mean_of(table.values("temperature", rows));
  if (!(temperature > 0)) throw InputError("there is no viscosity at a temperature of zero");
  const double millipascal_seconds =
      is_physical(units)
          ? units.convert(1, "MPa", Dimension::pressure) * units.convert(1, "ns", Dimension::time)
          : 1;
  const double factor =
      mean_of(table.values("volume", rows)) /
      (units.boltzmann * temperature * units.pressure_per_density * millipascal_seconds);

  const std::size_t length = rows.size() / blocks;
  std::vector<std::vector<double>> by_block;
  MeanCurve correlation;
  Correlator correlator(length);
  for (std::size_t block = 0; block < blocks; ++block) {
    for (const std::vector<double>& stress : stresses)
      correlator.add(std::span(stress).last((block + 1) * length));
    by_block.push_back(correlator.take_products());
    by_block.back().resize(length / 2);
    for (double& value : by_block.back()) value /= static_cast<double>(stresses.size());
    correlation.add(by_block.back());
  }
  warn_if_coarse(correlation.values(), "Write thermo rows more often");
  const std::size_t lags = lag_count(
      settings, spacing, settings.max_lag ? 0 : usual_lags(correlation, length / 2), length / 2);

  MeanCurve shown, integral;
  WeightedMean plateau;
  for (std::vector<double>& values : by_block) {
    values.resize(lags);
    const std::vector<double> running = running_integral(values, spacing * factor);
    shown.add(values);
    integral.add(running);
    plateau.add(mean_of(std::span(running).subspan(3 * lags / 4)));
  }

  const Symbols symbols(units);
  const std::string unit = is_physical(units) ? "mPa s" : units.reduced() ? "ετ/σ³" : "";
  const std::vector<double> time = evenly_spaced(lags, spacing);
  const std::string across = with_unit("time", symbols.time);
  const Panel decay{.x_label = across,
                    .y_label = with_unit("stress autocorrelation", units.reduced() ? "ε²/σ⁶"
                                                                   : symbols.pressure.empty()
                                                                       ? ""
                                                                       : symbols.pressure + "²"),
                    .curves = {{"", time, shown.values(), shown.errors()}},
                    .level = 0};
  const Panel rise{.x_label = across,
                   .y_label = with_unit("viscosity", unit),
                   .curves = {{"", time, integral.values(), integral.errors()}},
                   .note = fmt::format("η = {} {}", plateau.estimate().text(), unit),
                   .shaded = {{time[3 * lags / 4], time.back()}}};
  return {rows,
          {{"time", time},
           {"viscosity", integral.values()},
           {"viscosity_error", integral.errors()},
           {"correlation", shown.values()}},
          {{decay, rise}, 2},
          {{"viscosity", plateau.estimate(), unit},
           {"temperature", {temperature}, symbols.temperature},
           {"max_lag", {time.back()}, symbols.time}}};
}

}  // namespace lockstep
