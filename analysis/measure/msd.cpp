#include <fmt/core.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "core/errors.hpp"
#include "measure/atom_series.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

/// Lags, both included.
struct Window {
  std::size_t first, last;

  std::span<const double> of(const std::vector<double>& values) const {
    return std::span(values).subspan(first, last - first + 1);
  }
  /// The power of time that the curve follows: 1 for diffusion.
  double exponent(const std::vector<double>& msd) const {
    return std::log(msd[last] / msd[first]) /
           std::log(static_cast<double>(last) / static_cast<double>(first));
  }
};

/// Short lags have the most origins, so the best window is the earliest that is diffusive. The one
/// after it must be so too, since the way from free flight into a cage also passes a power of 1.
Window diffusive_window(const std::vector<double>& msd, std::size_t frames) {
  const std::size_t last = std::clamp<std::size_t>(frames / 2, 2, msd.size() - 1);
  const auto diffusive = [&](std::size_t first) {
    return std::abs(Window{first, 5 * first}.exponent(msd) - 1) < 0.025;
  };
  for (std::size_t first = 1; 10 * first <= last; first += divide_up<std::size_t>(first, 4)) {
    if (diffusive(first) && diffusive(2 * first)) return {first, 5 * first};
  }
  return {std::max<std::size_t>(last / 5, 1), last};
}

Window given_window(const std::string& text, double spacing, std::size_t lags) {
  const Interval times = parse_interval(text, "--fit");
  const double first = std::max(std::ceil(times.low / spacing - 1e-6), 1.0);
  const double last =
      std::min(std::floor(times.high / spacing + 1e-6), static_cast<double>(lags - 1));
  if (last <= first) {
    throw InputError(fmt::format("--fit {} holds fewer than two lags. They go from {:g} to {:g}",
                                 text, spacing, spacing * static_cast<double>(lags - 1)));
  }
  return {static_cast<std::size_t>(first), static_cast<std::size_t>(last)};
}

}  // namespace

Result mean_square_displacement(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  const Sample sample(trajectory, settings);
  const double spacing = even_spacing(contents.timeline, sample.frames, 3);
  const std::size_t lags = std::max<std::size_t>(
      3, lag_count(settings, spacing, sample.frames.size(), sample.frames.size()));
  std::optional<Window> window;
  if (!settings.fit.empty()) window = given_window(settings.fit, spacing, lags);
  warn_of_friction(contents.timeline, sample.frames);
  std::vector<AtomGroup> groups =
      correlate_atoms(trajectory, sample, settings, AtomSeries::displacements);
  std::array<MeanCurve, 3> by_axis;
  for (AtomGroup& group : groups) {
    group.keep_lags(lags);
    for (std::size_t axis = 0; axis < 3; ++axis)
      by_axis[axis].add(group.by_axis[axis], group.atoms);
  }

  const Symbols symbols(contents.units);
  const std::vector<double> time = evenly_spaced(lags, spacing);
  Result result{sample.frames, {{"time", time}}};
  Panel panel{with_unit("time", symbols.time), with_unit("mean square displacement", symbols.area)};
  for (const Subset& subset : subsets_of(groups, sample)) {
    const MeanCurve msd = subset.mean(&AtomGroup::relative);
    if (!window) window = diffusive_window(msd.values(), sample.frames.size());
    const Estimate diffusion =
        subset
            .mean([&](const AtomGroup& group) {
              return std::array{fit_line(window->of(time), window->of(group.relative)).slope /
                                (2 * contents.dimension)};
            })
            .at(0);
    result.table.push_back({subset.column("msd"), subset.mean(&AtomGroup::total).values()});
    result.table.push_back({subset.column("relative"), msd.values()});
    if (subset.name.empty() && groups.size() > sample.kinds.size())
      result.table.push_back({"relative_error", msd.errors()});
    result.findings.push_back({subset.column("diffusion"), diffusion, symbols.diffusion});
    if (panel.curves.size() < 8)
      panel.curves.push_back({subset.label(sample), time, msd.values(), msd.errors()});
  }
  for (int axis = 0; axis < contents.dimension; ++axis)
    result.table.push_back({fmt::format("msd_{}", "xyz"[axis]), by_axis[axis].values()});

  double highest = 0;
  for (const Curve& curve : panel.curves) highest = std::max(highest, std::ranges::max(curve.y));
  const std::vector<double>& total = result.column("relative").numbers;
  if (const std::vector<double>& raw = result.column("msd").numbers;
      raw.back() > 1.05 * total.back())
    panel.curves.push_back({"with drift", time, raw, {}, Stroke::thin, ink.faded(0.5)});
  const double exponent = window->exponent(total);
  if (!(std::abs(exponent - 1) < 0.1)) {
    warn(
        fmt::format("the motion is not diffusive where it was fitted: the MSD grows as time to the "
                    "power {:.2f}. "
                    "The system is solid, or the run is too short",
                    std::isnan(exponent) ? 0 : exponent));
  }
  const Line fit = fit_line(window->of(time), window->of(total));
  const double from = time[window->first];
  const double to = time[window->last];
  const std::vector<double> fitted(window->of(time).begin(), window->of(time).end());
  panel.curves.push_back(
      {"fit",
       fitted,
       evenly_spaced(fitted.size(), fit.slope * spacing, fit.intercept + fit.slope * from),
       {},
       Stroke::dashed,
       ink});
  panel.shaded = {{from, to}};
  Panel logarithmic = panel;
  panel.y_range = {0, highest};
  logarithmic.logarithmic = true;
  panel.note = fmt::format("D = {} {}", result.findings.front().estimate.text(), symbols.diffusion);
  result.findings.insert(result.findings.end(), {{"fit_from", {from}, symbols.time},
                                                 {"fit_to", {to}, symbols.time},
                                                 {"exponent", {exponent}}});
  result.figure = {{panel, logarithmic}, 2};
  return result;
}

}  // namespace lockstep
