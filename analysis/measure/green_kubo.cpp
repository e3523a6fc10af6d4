#include "measure/green_kubo.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lockstep/errors.hpp"
#include "measure/atom_series.hpp"
#include "series/correlation.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

constexpr std::size_t flux_blocks = 20;

/// Returns the mean autocorrelation of these fluxes in each block, for half a block of lags.
std::vector<std::vector<double>> block_correlations(std::span<const std::vector<double>> fluxes) {
  const std::size_t length = fluxes.front().size() / flux_blocks;
  std::vector<std::vector<double>> by_block;
  Correlator correlator(length);
  for (std::size_t block = 0; block < flux_blocks; ++block) {
    for (const std::vector<double>& flux : fluxes)
      correlator.add(std::span(flux).last((block + 1) * length));
    by_block.push_back(correlator.take_products());
    by_block.back().resize(length / 2);
    for (double& value : by_block.back()) value /= static_cast<double>(fluxes.size());
  }
  return by_block;
}

struct RunningIntegral {
  RunningIntegral(const std::vector<std::vector<double>>& by_block, std::size_t lags, double step) {
    for (const std::vector<double>& block : by_block) {
      const std::span<const double> values = std::span(block).first(lags);
      const std::vector<double> running = running_integral(values, step);
      correlation.add(values);
      integral.add(running);
      plateau.add(mean_of(std::span(running).subspan(3 * lags / 4)));
    }
  }

  MeanCurve correlation, integral;
  WeightedMean plateau;
};

/// True if the correlation from this lag to twice that is, on the whole, no more than its noise.
bool has_died_away(const MeanCurve& correlation, std::size_t lag) {
  double signal = 0, noise = 0;
  for (std::size_t later = lag; later <= 2 * lag; ++later) {
    const auto [value, error] = correlation.at(later);
    signal += value * value;
    noise += error * error;
  }
  return signal <= 2 * noise;
}

std::string squared_unit(const std::string& unit) {
  if (unit.empty()) return unit;
  return unit.find_first_of("/ ") == std::string::npos ? unit + "²" : "(" + unit + ")²";
}

}  // namespace

GreenKubo::GreenKubo(const ThermoTable& table, const Settings& settings, std::vector<u64> rows,
                     TransportWords transport)
    : table_(table),
      settings_(settings),
      rows_(std::move(rows)),
      transport_(std::move(transport)),
      spacing_(even_spacing(table.timeline, rows_, 10 * flux_blocks)) {
  require_equilibrium();
  warn_of_friction(table.timeline, rows_);
  temperature_ = mean_of(table.values("temperature", rows_));
  if (!(temperature_ > 0))
    throw InputError(fmt::format("there is no {} at a temperature of zero", transport_.name));
}

void GreenKubo::require_equilibrium() const {
  if (table_.open)
    refuse_unless(
        table_.anyway,
        fmt::format("this system has an open axis, and a {} needs {}. Make all axes periodic",
                    transport_.name, transport_.medium));
  require_no_jumps(table_.timeline, rows_.front(), rows_.back(), table_.anyway);
  for (const Stage& stage : stages_between(table_.timeline, rows_)) {
    const auto ramped = [](const Thermostat& one) {
      return one.temperature.from != one.temperature.to;
    };
    const auto differs = [&](const Thermostat& one) {
      return one.temperature.from != stage.thermostats.front().temperature.from;
    };
    const char* obstacle =
        stage.deformation.flows() ? "deforms the box"
        : stage.drives_tilts()    ? "lets its barostat shear the box"
        : stage.has(GroupAction::Kind::freeze) || stage.has(GroupAction::Kind::position_restraint)
            ? "holds some atoms"
        : stage.has(GroupAction::Kind::external_force)   ? "pulls atoms"
        : stage.moves_indenter()                         ? "moves an indenter"
        : std::ranges::any_of(stage.thermostats, ramped) ? "ramps its temperature"
        : std::ranges::any_of(stage.thermostats, differs)
            ? "has thermostats at different temperatures"
            : nullptr;
    if (obstacle == nullptr) continue;
    refuse_unless(
        table_.anyway,
        fmt::format("stage '{}' {}, and a {} needs {} in equilibrium. Choose another --stage",
                    stage.name, obstacle, transport_.name, transport_.medium));
  }
}

/// Returns twice the lag up to which the correlation stands out of its noise.
std::size_t GreenKubo::usual_lags(const MeanCurve& correlation, std::size_t most) const {
  std::size_t lag = 1;
  while (lag < most && correlation.at(lag).value > correlation.at(lag).error) ++lag;
  while (transport_.may_oscillate && 2 * lag < most && !has_died_away(correlation, lag))
    lag += lag / 8 + 1;
  if (2 * lag >= most)
    refuse_unless(table_.anyway,
                  fmt::format("the {} stays correlated for much of the run, so {}. Run for longer, "
                              "or give --max-lag",
                              transport_.flux, transport_.slow_decay));
  return 2 * lag + 1;
}

Result GreenKubo::integrate(const std::vector<std::vector<double>>& fluxes, double factor,
                            const std::vector<std::string>& parts) const {
  const std::vector<std::vector<double>> by_block = block_correlations(fluxes);
  const std::size_t most = by_block.front().size();
  MeanCurve correlation;
  for (const std::vector<double>& block : by_block) correlation.add(block);
  if (const std::optional<std::string> coarse = too_coarse(correlation.values()))
    refuse_unless(table_.anyway, *coarse + ". Lower output.thermo.every");
  const std::size_t lags =
      lag_count(settings_, spacing_, settings_.max_lag ? 0 : usual_lags(correlation, most), most);
  const RunningIntegral all(by_block, lags, spacing_ * factor);

  const Symbols symbols(table_.units, table_.dimension);
  const std::string& name = transport_.name;
  const std::string& unit = transport_.unit;
  const std::vector<double> time = evenly_spaced(lags, spacing_);
  const std::string across = with_unit("time", symbols.time);
  const Panel decay{.x_label = across,
                    .y_label = with_unit(transport_.flux + " autocorrelation",
                                         squared_unit(transport_.flux_unit)),
                    .curves = {{"", time, all.correlation.values(), all.correlation.errors()}},
                    .level = 0};
  const Panel rise{
      .x_label = across,
      .y_label = with_unit(name, unit),
      .curves = {{"", time, all.integral.values(), all.integral.errors()}},
      .note = fmt::format("{} = {} {}", transport_.letter, all.plateau.estimate().text(), unit),
      .shaded = {{time[3 * lags / 4], time.back()}}};
  Result result{rows_,
                {{"time", time},
                 {name, all.integral.values()},
                 {name + "_error", all.integral.errors()},
                 {"correlation", all.correlation.values()}},
                {{decay, rise}, 2},
                {{name, all.plateau.estimate(), unit}}};
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const RunningIntegral one(block_correlations({&fluxes[part], 1}), lags, spacing_ * factor);
    result.table.push_back({name + parts[part], one.integral.values()});
    result.findings.push_back({name + parts[part], one.plateau.estimate(), unit});
  }
  result.findings.push_back({"temperature", {temperature_}, symbols.temperature});
  result.findings.push_back({"max_lag", {time.back()}, symbols.time});
  return result;
}

}  // namespace lockstep
