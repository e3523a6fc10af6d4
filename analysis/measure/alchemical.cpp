// The free energy between the windows of alchemy: MBAR, with BAR and integration beside it.
#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "deck/free_energy/alchemy_section.hpp"
#include "deck/recorded.hpp"
#include "measure/boresch.hpp"
#include "measure/sampling.hpp"
#include "series/correlation.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

/// The samples of all runs of each window, one run after another.
struct WindowSamples {
  std::vector<Lambdas> lambdas;
  double thermal_energy = 0;
  ReducedEnergies energies;
  std::vector<std::array<std::vector<double>, 3>> slopes;
  std::vector<double> independent;
  std::size_t rows = 0;

  /// Its share of the trapezoid rule, for each sample of a window.
  std::vector<double> integrand(std::size_t window) const {
    std::vector<double> values(energies[window].size());
    for (std::size_t lambda = 0; lambda < lambda_names.size(); ++lambda) {
      const double width = width_at(window, lambda);
      for (std::size_t n = 0; n < values.size() && width != 0; ++n)
        values[n] += width * slopes[window][lambda][n];
    }
    return values;
  }

  double width_at(std::size_t window, std::size_t lambda) const {
    return (lambdas[std::min(window + 1, lambdas.size() - 1)][lambda] -
            lambdas[std::max<std::size_t>(window, 1) - 1][lambda]) /
           2;
  }
};

void add_run(WindowSamples& samples, const RecordedRun& run, const Settings& settings) {
  const Node* number = run.deck["alchemy"].find("window");
  const std::size_t window = number != nullptr ? number->integer : 0;
  const std::vector<u64> rows = run.rows(settings.frames);
  const Stage& stage = run.stage_of(rows.back());
  samples.thermal_energy = run.table.units.boltzmann * run.temperature_in(stage);
  if (run.deck.find("variables") != nullptr && run.biases_in(stage).ramped())
    refuse_unless(run.table.anyway,
                  "a bias changes over this stage, so its samples are not those of an equilibrium");
  std::vector<std::vector<double>> watched = {run.table.values("potential", rows)};
  for (std::size_t lambda = 0; lambda < lambda_names.size(); ++lambda) {
    if (samples.width_at(window, lambda) != 0)
      watched.push_back(run.table.values(slope_column(lambda), rows));
  }
  const SampleRows kept = sample_rows(run, rows, watched, settings);
  samples.independent[window] += kept.independent;
  samples.rows += kept.rows.size();
  for (std::size_t lambda = 0; lambda < lambda_names.size(); ++lambda)
    std::ranges::copy(run.table.values(slope_column(lambda), kept.rows),
                      std::back_inserter(samples.slopes[window][lambda]));
  std::vector<std::vector<double>>& energies = samples.energies[window];
  const std::size_t first = energies.size();
  energies.resize(first + kept.rows.size());
  for (std::size_t other = 0; other < samples.lambdas.size(); ++other) {
    const std::vector<double> values = run.table.values(window_column(other), kept.rows);
    for (std::size_t n = 0; n < values.size(); ++n)
      energies[first + n].push_back(values[n] / samples.thermal_energy);
  }
}

WindowSamples read_window_samples(const std::vector<RecordedRun>& runs, const Settings& settings) {
  WindowSamples samples = {read_windows(runs.front().deck["alchemy"])};
  const std::size_t count = samples.lambdas.size();
  if (count < 2) throw InputError("this deck has one window, and a free energy needs two or more");
  samples.energies.resize(count);
  samples.slopes.resize(count);
  samples.independent.resize(count);
  for (const RecordedRun& run : runs) add_run(samples, run, settings);
  for (std::size_t window = 0; window < count; ++window) {
    if (samples.energies[window].empty())
      throw InputError(
          fmt::format("there is no run of window {} here. Name the folder of the whole sweep, and "
                      "let --runs keep every window",
                      window));
  }
  return samples;
}

/// Bennett's ratio is MBAR for two states.
Estimate bennett_step(const ReducedEnergies& energies, std::size_t from) {
  ReducedEnergies pair(2);
  for (std::size_t end = 0; end < 2; ++end) {
    for (const std::vector<double>& sample : energies[from + end])
      pair[end].push_back({sample[from], sample[from + 1]});
  }
  return Mbar(std::move(pair)).difference(0, 1);
}

Estimate scaled(Estimate estimate, double factor) {
  return {factor * estimate.value, factor * estimate.error};
}

Estimate independent_sum(Estimate a, Estimate b) {
  return {a.value + b.value, std::hypot(a.error, b.error)};
}

/// Compares ever longer parts from the start with those from the end.
Panel convergence_panel(const WindowSamples& samples, const Mbar& whole, const std::string& unit) {
  Panel panel = {"part of the samples", with_unit("ΔG", unit)};
  const std::size_t last = samples.lambdas.size() - 1;
  for (const bool forward : {true, false}) {
    Curve& curve = panel.curves.emplace_back(
        Curve{.label = forward ? "forward" : "backward", .stroke = Stroke::marked});
    for (const double part : evenly_spaced(7, 0.125, 0.25)) {
      const Mbar own(part_of(samples.energies,
                             [&](double place) { return (forward ? place : 1 - place) <= part; }),
                     whole.free_energies());
      const Estimate estimate = scaled(own.difference(0, last), samples.thermal_energy);
      curve.x.push_back(part);
      curve.y.push_back(estimate.value);
      curve.errors.push_back(estimate.error);
    }
  }
  const std::size_t half = 2;
  const Curve &early = panel.curves[0], &late = panel.curves[1];
  if (std::abs(early.y[half] - late.y[half]) >
      4 * std::hypot(early.errors[half], late.errors[half]))
    warn(
        fmt::format("the first half of the samples gives {:.4g}, and the second {:.4g}. The run "
                    "has not converged, and its error is too small",
                    early.y[half], late.y[half]));
  return panel;
}

/// Also adds their columns to the table.
Panel slope_panel(const WindowSamples& samples, const std::string& unit,
                  std::vector<Column>& table) {
  Panel panel = {"window", with_unit("dU/dλ", unit)};
  for (std::size_t lambda = 0; lambda < lambda_names.size(); ++lambda) {
    Curve curve = {
        lambda_names[lambda], evenly_spaced(samples.lambdas.size(), 1), {}, {}, Stroke::marked};
    for (std::size_t window = 0; window < samples.lambdas.size(); ++window) {
      const Estimate mean = samples.width_at(window, lambda) != 0
                                ? correlated_mean(samples.slopes[window][lambda]).mean
                                : Estimate{NAN};
      curve.y.push_back(mean.value);
      curve.errors.push_back(mean.error);
    }
    table.insert(table.end(), {{slope_column(lambda), curve.y},
                               {slope_column(lambda) + "_error", curve.errors}});
    if (std::ranges::any_of(curve.y, [](double value) { return !std::isnan(value); }))
      panel.curves.push_back(curve);
  }
  return panel;
}

/// Adds the part of each lambda, if no two change at once.
void add_parts(Result& result, const WindowSamples& samples, const Mbar& mbar,
               const std::string& unit) {
  std::array<std::vector<std::size_t>, 3> steps;
  for (std::size_t step = 0; step + 1 < samples.lambdas.size(); ++step) {
    std::size_t changes = 0;
    for (std::size_t lambda = 0; lambda < steps.size(); ++lambda) {
      if (samples.lambdas[step][lambda] == samples.lambdas[step + 1][lambda]) continue;
      if (++changes > 1 || (!steps[lambda].empty() && steps[lambda].back() + 1 != step)) return;
      steps[lambda].push_back(step);
    }
  }
  for (std::size_t lambda = 0; lambda < steps.size(); ++lambda) {
    if (!steps[lambda].empty())
      result.findings.push_back(
          {fmt::format("delta_g_{}", lambda_names[lambda]),
           scaled(mbar.difference(steps[lambda].front(), steps[lambda].back() + 1),
                  samples.thermal_energy),
           unit});
  }
}

void warn_of_unchanged_parts(const WindowSamples& samples) {
  for (std::size_t lambda = 0; lambda < lambda_names.size(); ++lambda) {
    const double from = samples.lambdas.front()[lambda], to = samples.lambdas.back()[lambda];
    const std::vector<double>& slopes = samples.slopes.back()[lambda];
    if (to - from != 1 && std::ranges::count(slopes, 0.0) < std::ssize(slopes))
      warn(fmt::format("{} goes from {:g} to {:g}, so delta_g is not that from state A to state B",
                       lambda_names[lambda], from, to));
  }
}

void add_release(Result& result, const RecordedRun& run, const WindowSamples& samples,
                 const std::string& unit) {
  if (samples.lambdas.back()[2] != 1 || run.deck["alchemy"].find("decouple") == nullptr ||
      !is_physical(run.table.units))
    return;
  try {
    const Model model = recorded_model(run.text, run.folder);
    if (const auto release = boresch_release(model.force_field.find<AlchemyPotential>()->terms,
                                             samples.thermal_energy))
      result.findings.insert(result.findings.end(),
                             {{"boresch_release", {release->exact}, unit},
                              {"boresch_release_stiff", {release->stiff}, unit}});
  } catch (const InputError& error) {
    warn(fmt::format("a Boresch restraint's correction needs the files that the run began with. {}",
                     error.what()));
  }
}

}  // namespace

Result alchemical_free_energy(const std::vector<RecordedRun>& runs, const Settings& settings) {
  const WindowSamples samples = read_window_samples(runs, settings);
  const std::size_t count = samples.lambdas.size();
  const std::string unit = Symbols(runs.front().table.units).energy;
  const Mbar mbar(samples.energies);
  const std::vector<std::vector<double>> overlap = mbar.overlap();
  const WeakestLink weakest = weakest_link(overlap);
  check_overlap(weakest, "windows", runs.front().table.anyway,
                [](std::size_t window) { return std::to_string(window); });

  Result result = {std::vector<u64>(samples.rows), {{"window", evenly_spaced(count, 1)}}};
  for (std::size_t lambda = 0; lambda < lambda_names.size(); ++lambda) {
    Column& column = result.table.emplace_back(Column{lambda_names[lambda]});
    for (const Lambdas& own : samples.lambdas) column.numbers.push_back(own[lambda]);
  }
  Curve profile = {"MBAR", evenly_spaced(count, 1), {}, {}, Stroke::marked};
  Estimate bennett = {0, 0}, integral = {0, 0};
  Column next = {"overlap_with_next"};
  for (std::size_t window = 0; window < count; ++window) {
    const Estimate own = scaled(mbar.difference(0, window), samples.thermal_energy);
    profile.y.push_back(own.value);
    profile.errors.push_back(own.error);
    integral = independent_sum(integral, correlated_mean(samples.integrand(window)).mean);
    next.numbers.push_back(window + 1 < count ? overlap[window][window + 1] : NAN);
    if (window + 1 < count)
      bennett = independent_sum(
          bennett, scaled(bennett_step(samples.energies, window), samples.thermal_energy));
  }
  result.table.insert(result.table.end(), {{"free_energy", profile.y},
                                           {"free_energy_error", profile.errors},
                                           next,
                                           {"independent_samples", samples.independent}});
  result.findings = {{"delta_g", {profile.y.back(), profile.errors.back()}, unit},
                     {"delta_g_bar", bennett, unit},
                     {"delta_g_ti", integral, unit}};
  if (const double gap = std::abs(integral.value - profile.y.back());
      gap > 4 * integral.error && gap > 0.5 * samples.thermal_energy)
    warn(
        fmt::format("delta_g_ti is {:.2g} from delta_g, since the slopes bend too much between "
                    "these windows for the trapezoid rule. MBAR needs only their overlap",
                    gap));
  warn_of_unchanged_parts(samples);
  add_parts(result, samples, mbar, unit);
  add_release(result, runs.front(), samples, unit);
  result.findings.push_back({"least_overlap", {weakest.overlap}});
  result.figure = {{{"window", with_unit("free energy", unit), {profile}},
                    slope_panel(samples, unit, result.table),
                    overlap_panel(overlap, "window"),
                    convergence_panel(samples, mbar, unit)},
                   2};
  return result;
}

}  // namespace lockstep
