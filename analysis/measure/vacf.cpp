#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "cli/terminal.hpp"
#include "measure/atom_series.hpp"
#include "series/correlation.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

/// Returns thirty times as many lags as the correlation takes to fall to 1/e.
std::size_t usual_lags(const std::vector<double>& vacf) {
  const auto fallen =
      std::ranges::find_if(vacf, [&](double value) { return value < vacf[0] / std::numbers::e; });
  return std::min(30 * static_cast<std::size_t>(fallen - vacf.begin()), vacf.size() / 2) + 1;
}

std::vector<double> scaled(std::vector<double> values, double factor) {
  for (double& value : values) value *= factor;
  return values;
}

}  // namespace

Result velocity_autocorrelation(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  const Motion sample = Motion::of(trajectory, settings, AtomSeries::velocities);
  require_times(contents.timeline);
  const double spacing = even_spacing(contents.timeline, sample.frames, 3);
  warn_of_friction(contents.timeline, sample.frames);
  std::vector<AtomGroup> groups =
      correlate_atoms(trajectory, sample, settings, AtomSeries::velocities);
  const std::vector<Subset> subsets = subsets_of(groups, sample);
  const std::vector<double> whole = subsets.front().mean(&AtomGroup::relative).values();
  const std::optional<std::string> coarse = too_coarse(whole);
  if (coarse) warn(*coarse + ". Write frames more often");
  if (sample.driven)
    warn("a stage drives the atoms, so no diffusion coefficient is given. Choose another --stage");
  const std::size_t lags = lag_count(settings, spacing, usual_lags(whole), whole.size());
  const double left = mean_of(std::span(whole).first(lags).subspan(3 * lags / 4));
  const bool decayed = !(left > 0.05 * whole[0]);
  if (!decayed)
    warn(
        "the correlation has not died away by the last lags, so no diffusion coefficient is given. "
        "Run for longer, or give a longer --max-lag");
  const bool trusted = contents.anyway || (!coarse && !sample.driven && decayed);
  for (AtomGroup& group : groups) group.keep_lags(lags);

  const Symbols symbols(contents.units);
  const bool physical = is_physical(contents.units);
  const double per_terahertz = physical ? contents.units.convert(1, "ps", Dimension::time) : 1;
  const std::string frequency_unit = physical               ? "THz"
                                     : symbols.time.empty() ? ""
                                                            : "1/" + symbols.time;
  const std::vector<double> time = evenly_spaced(lags, spacing);
  const std::vector<double> frequency = evenly_spaced(lags, per_terahertz / (2 * time.back()));
  Result result{sample.frames, {{"time", time}}};
  Panel decay{.x_label = with_unit("time", symbols.time),
              .y_label = "velocity autocorrelation",
              .level = 0};
  Panel spectra{with_unit("frequency", frequency_unit),
                with_unit("spectrum", physical ? "1/THz" : symbols.time)};
  std::size_t shown = 2;
  for (const Subset& subset : subsets) {
    const MeanCurve vacf = subset.mean(&AtomGroup::relative);
    const double scale = vacf.at(0).value > 0 ? 1 / vacf.at(0).value : 0;
    const std::vector<double> normalized = scaled(vacf.values(), scale);
    const std::vector<double> spectrum = cosine_spectrum(normalized, spacing / per_terahertz);
    const auto integral = [&](const AtomGroup& group) {
      return running_integral(group.diffusive, spacing / sample.dimension());
    };
    result.table.push_back({subset.column("vacf"), subset.mean(&AtomGroup::total).values()});
    if (subset.name.empty())
      result.table.insert(result.table.end(), {{"normalized", normalized},
                                               {"integral", subset.mean(integral).values()},
                                               {"frequency", frequency}});
    result.table.push_back({subset.column("spectrum"), spectrum});
    const auto plateau = [&](const AtomGroup& group) {
      return std::array{mean_of(std::span<const double>(integral(group)).subspan(3 * lags / 4))};
    };
    if (trusted)
      result.findings.push_back(
          {subset.column("diffusion"), subset.mean(plateau).at(0), symbols.diffusion});

    if (decay.curves.size() == 8) continue;
    decay.curves.push_back({subset.label(sample), time, normalized, scaled(vacf.errors(), scale)});
    spectra.curves.push_back({subset.label(sample), frequency, spectrum});
    const double tallest = std::ranges::max(spectrum);
    for (std::size_t index = 0; index < lags; ++index) {
      if (spectrum[index] > 0.005 * tallest) shown = std::max(shown, index + index / 5 + 1);
    }
  }
  for (Curve& curve : spectra.curves) curve.x.resize(std::min(shown, lags));
  if (trusted)
    decay.note =
        fmt::format("D = {} {}", result.findings.front().estimate.text(), symbols.diffusion);
  result.figure = {{decay, spectra}, 2};
  return result;
}

}  // namespace lockstep
