// The free energy of a solid, from the work of switching in both directions: Freitas, Asta and de
// Koning, Comput. Mater. Sci. 112, 333 (2016).
#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "cli/terminal.hpp"
#include "deck/stages/stage_parts.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "formats/run_files.hpp"
#include "measure/analysis.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

constexpr std::size_t path_points = 101;

/// The stages of all runs that ramp lambda between 1 and one other end.
struct Switching {
  double end = 0;  ///< Of lambda.
  double temperature = 0, k = 0;
  /// For those that leave 1 and those that return to it: the integral of the energy's slope from 1
  /// to each of `path_points` even steps.
  std::array<std::vector<std::vector<double>>, 2> works;

  double lambda_at(std::size_t point) const {
    return 1 + (end - 1) * static_cast<double>(point) / (path_points - 1);
  }

  double mean(std::size_t way, std::size_t point) const {
    WeightedMean sum;
    for (const std::vector<double>& work : works[way]) sum.add(work[point]);
    return sum.estimate().value;
  }

  /// The dissipation cancels between the directions. With fewer than three switches each way, it
  /// stands in for the error.
  Estimate reversible(std::size_t point) const {
    WeightedMean scatter;
    for (std::size_t way = 0; way < 2; ++way) {
      for (const std::vector<double>& work : works[way]) scatter.add(work[point], 1, way);
    }
    const bool many = std::min(works[0].size(), works[1].size()) >= 3;
    return {(mean(0, point) + mean(1, point)) / 2,
            many ? scatter.estimate().error : std::abs(mean(0, point) - mean(1, point)) / 2};
  }
};

/// Each row stands for the lambdas that are nearer to it than to another.
std::vector<double> work_along(const Switching& path, std::vector<double> lambdas,
                               std::vector<double> slopes) {
  if (std::abs(lambdas.front() - 1) > std::abs(lambdas.back() - 1)) {
    std::ranges::reverse(lambdas);
    std::ranges::reverse(slopes);
  }
  std::vector<double> work = {0};
  double from = 1, sum = 0;
  for (std::size_t n = 0; n < lambdas.size(); ++n) {
    const double to = n + 1 < lambdas.size() ? (lambdas[n] + lambdas[n + 1]) / 2 : path.end;
    while (work.size() < path_points &&
           std::abs(path.lambda_at(work.size()) - 1) <= std::abs(to - 1) + 1e-12)
      work.push_back(sum + slopes[n] * (path.lambda_at(work.size()) - from));
    sum += slopes[n] * (to - std::exchange(from, to));
  }
  return work;
}

void add_switch(std::optional<Switching>& path, const RecordedRun& run, const Stage& stage,
                const Node& keys) {
  const Setpoint ramp = setpoint_of(keys["lambda"]);
  if (ramp.from == ramp.to || stage.steps == 0) return;
  const bool springs = keys.find("k") != nullptr;
  const Switching own = {ramp.from == 1 ? ramp.to : ramp.from, run.temperature_in(stage),
                         springs ? keys["k"].number : 0};
  if (!path) path = own;
  if ((ramp.from != 1 && ramp.to != 1) || (springs && own.end != 0) || own.end != path->end ||
      own.temperature != path->temperature || own.k != path->k)
    throw InputError(
        fmt::format("the stage '{}' does not fit. Each ramp of {} goes between 1 and {}, with the "
                    "same settings",
                    stage.name, keys.key, springs ? "0" : "one other value"));
  const std::vector<u64> rows = run.rows({.stage = stage.name});
  if (rows.size() < 20 || static_cast<u64>(run.table.timeline.steps.back()) <
                              stage.first_step + stage.steps - stage.steps / rows.size())
    throw InputError(fmt::format("the stage '{}' of '{}' has not ended, or has under 20 rows",
                                 stage.name, run.folder.string()));
  std::vector<double> slopes = run.table.values("potential", rows);
  if (springs)
    std::ranges::transform(slopes, run.table.values("springs", rows), slopes.begin(), std::minus());
  path->works[ramp.from == 1 ? 0 : 1].push_back(
      work_along(*path, run.table.values("lambda", rows), slopes));
}

std::optional<Switching> read_switching(const std::vector<RecordedRun>& runs, const char* key) {
  std::optional<Switching> path;
  for (const RecordedRun& run : runs) {
    for (const Stage& stage : run.table.timeline.stages) {
      if (const Node* keys = run.deck["run"].children.at(stage.index).find(key))
        add_switch(path, run, stage, *keys);
    }
  }
  if (path && (path->works[0].empty() || path->works[1].empty()))
    throw InputError(
        fmt::format("{} needs a ramp in each direction, so that the heat of the two cancels. Add a "
                    "stage that goes back",
                    key));
  return path;
}

/// Per atom, with the term for the centre. In reduced units, the thermal wavelength is 1.
double einstein_free_energy(const System& system, const UnitSystem& units, const Switching& path) {
  using std::numbers::pi;
  const double thermal = units.boltzmann * path.temperature;
  const auto atoms = static_cast<double>(system.atoms.size());
  double logarithms = 0;
  for (const Atom& atom : system.atoms) {
    if (units.reduced()) break;
    const double planck = units.convert(4.135667696, "eV", Dimension::energy) *
                          units.convert(1, "fs", Dimension::time);
    logarithms += std::log(planck * planck / (2 * pi * atom.mass * units.energy_per_mv2 * thermal));
  }
  const double spread = 2 * pi * thermal / path.k;
  return 1.5 * thermal * (logarithms / atoms - std::log(spread)) +
         thermal / atoms * std::log(atoms / system.volume() * std::pow(spread / atoms, 1.5));
}

Panel work_panel(const Switching& path, double atoms, const std::string& note,
                 const std::string& unit) {
  Panel panel = {"λ", with_unit("dissipation per atom", unit), {{}}, note, 0};
  for (std::size_t point = 0; point < path_points; ++point) {
    panel.curves[0].x.push_back(path.lambda_at(point));
    panel.curves[0].y.push_back((path.mean(0, point) - path.mean(1, point)) / 2 / atoms);
  }
  return panel;
}

}  // namespace

Result solid_free_energy(const std::vector<RecordedRun>& runs, const Settings& settings) {
  const UnitSystem& units = runs.front().table.units;
  const Symbols symbols(units);
  const std::optional<Switching> springs = read_switching(runs, "frenkel_ladd"),
                                 scaling = read_switching(runs, "reversible_scaling");
  if (!springs && !(scaling && settings.known))
    throw InputError(
        "this needs stages that ramp frenkel_ladd from 1 to 0 and back. For reversible_scaling "
        "alone, give the free energy per atom at the thermostat's temperature as --known");
  if (springs && scaling && springs->temperature != scaling->temperature)
    throw InputError("frenkel_ladd and reversible_scaling must have one temperature");
  const System system = read_checkpoint(runs.front().folder / run_files::checkpoint).system;
  const auto atoms = static_cast<double>(system.atoms.size());
  const double temperature = (springs ? springs : scaling)->temperature;

  Result result = {std::vector<u64>(runs.front().table.timeline.size())};
  Estimate start = {settings.known.value_or(0), 0};
  if (springs && !settings.known) {
    const Estimate work = springs->reversible(path_points - 1);
    start = {einstein_free_energy(system, units, *springs) - work.value / atoms,
             work.error / atoms};
    result.figure.panels.push_back(work_panel(*springs, atoms, "Frenkel-Ladd", symbols.energy));
    result.findings.push_back(
        {"dissipation", {result.figure.panels.back().curves[0].y.back()}, symbols.energy});
  }
  result.findings.insert(result.findings.begin(),
                         {{"free_energy", start, symbols.energy},
                          {"temperature", {temperature}, symbols.temperature}});
  Curve curve = {"", {temperature}, {start.value}, {start.error}};
  for (std::size_t point = 1; scaling && point < path_points; ++point) {
    const double lambda = scaling->lambda_at(point);
    const Estimate work = scaling->reversible(point);
    curve.x.push_back(temperature / lambda);
    curve.y.push_back(
        (start.value + work.value / atoms) / lambda +
        (units.reduced() ? 0 : 1.5 * units.boltzmann * curve.x.back() * std::log(lambda)));
    curve.errors.push_back(std::hypot(start.error, work.error / atoms) / lambda);
  }
  if (scaling) {
    result.findings.insert(
        result.findings.end(),
        {{"final_free_energy", {curve.y.back(), curve.errors.back()}, symbols.energy},
         {"final_temperature", {curve.x.back()}, symbols.temperature}});
    result.figure.panels.push_back({with_unit("temperature", symbols.temperature),
                                    with_unit("free energy per atom", symbols.energy),
                                    {curve}});
    result.figure.panels.push_back(
        work_panel(*scaling, atoms, "reversible scaling", symbols.energy));
  }
  result.figure.columns = 2;
  result.table = {
      {"temperature", curve.x}, {"free_energy", curve.y}, {"free_energy_error", curve.errors}};
  return result;
}

}  // namespace lockstep
