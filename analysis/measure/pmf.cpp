// The potential of mean force along collective variables, from umbrellas or from metadynamics.
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "cli/terminal.hpp"
#include "forces/bias/host.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "formats/run_files.hpp"
#include "formats/text.hpp"
#include "measure/sampling.hpp"
#include "measure/variable_bins.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

// Errors come from leaving out each of so many blocks of time in turn.
constexpr std::size_t jackknife_blocks = 10;

/// One run's biases, and its samples: each has the values of all variables.
struct BiasedRun {
  const RecordedRun& run;
  BiasPotential bias;
  std::vector<u64> rows;
  std::vector<std::vector<double>> samples;

  std::vector<double> values(u32 variable) const {
    return run.table.values(lowercase(bias.variables->at(variable).name), rows);
  }

  void read_samples() {
    samples.assign(rows.size(), {});
    for (u32 variable = 0; variable < bias.variables->size(); ++variable) {
      const std::vector<double> own = values(variable);
      for (std::size_t n = 0; n < own.size(); ++n) samples[n].push_back(own[n]);
    }
  }
};

using BiasedRuns = std::vector<BiasedRun>;
/// The logarithm of the weight of a run's sample.
using LogWeights = std::function<double(std::size_t run, std::size_t sample)>;

BiasedRuns read_biased_runs(const std::vector<RecordedRun>& runs, const Settings& settings) {
  if (runs.front().deck.find("variables") == nullptr)
    throw InputError("this run has no variables, so it has no potential of mean force");
  if (runs.size() > 1 && runs.front().deck.find("alchemy") != nullptr)
    throw InputError("these runs are windows of alchemy. Name the folder of one");
  BiasedRuns biased;
  for (const RecordedRun& run : runs) {
    const std::vector<u64> rows = run.rows(settings.frames);
    const BiasPotential bias = run.biases_in(run.stage_of(rows.back()));
    if (std::ranges::any_of(bias.wells, &Well::moves))
      throw InputError(
          "a bias moves in this stage, so its samples are not those of an equilibrium. Its work is "
          "the column bias_work. Choose another stage with --stage");
    if (!biased.empty() && bias.structure() != biased.front().bias.structure())
      throw InputError("these runs have biases of different kinds. Choose some with --runs");
    biased.push_back({run, bias, rows});
  }
  return biased;
}

bool is_in_all(const Well& well, const BiasedRuns& runs) {
  return std::ranges::all_of(
      runs, [&](const BiasedRun& run) { return std::ranges::count(run.bias.wells, well) > 0; });
}

/// By default they are those of the hills, or of the wells that differ, or of all wells, or all.
std::vector<u32> chosen_variables(const BiasedRuns& runs, const Settings& settings) {
  const BiasPotential& bias = runs.front().bias;
  std::vector<std::string> names;
  for (const CollectiveVariable& variable : *bias.variables) names.push_back(variable.name);
  std::array<std::vector<u32>, 5> choices;
  const auto add = [&](std::size_t choice, u32 variable) {
    if (std::ranges::count(choices[choice], variable) == 0) choices[choice].push_back(variable);
  };
  for (const std::string& name : settings.variables) {
    if (std::ranges::count(names, name) == 0)
      throw InputError(fmt::format("there is no variable '{}'. The variables are: {}", name,
                                   fmt::join(names, ", ")));
    add(0, static_cast<u32>(std::ranges::find(names, name) - names.begin()));
  }
  for (const Metadynamics::Axis& axis : bias.metadynamics.value_or(Metadynamics{}).axes)
    add(1, axis.variable);
  for (const Well& well : bias.wells) add(is_in_all(well, runs) ? 3 : 2, well.variable);
  for (u32 variable = 0; variable < names.size(); ++variable) add(4, variable);
  const std::vector<u32>& chosen = *std::ranges::find(choices, false, &std::vector<u32>::empty);
  if (chosen.size() > 3) throw InputError("choose up to three variables with --variables");
  return chosen;
}

/// A well that all runs have on another variable is a part of the system, and stays.
void forget_restraints(BiasedRuns& runs, const std::vector<u32>& chosen) {
  std::vector<Well> restraints = runs.front().bias.wells;
  std::erase_if(restraints, [&](const Well& well) {
    return std::ranges::count(chosen, well.variable) > 0 || !is_in_all(well, runs);
  });
  for (BiasedRun& run : runs)
    std::erase_if(run.bias.wells,
                  [&](const Well& well) { return std::ranges::count(restraints, well) > 0; });
}

VariableBins sampled_bins(const BiasedRuns& runs, const std::vector<u32>& chosen,
                          const Settings& settings) {
  const std::size_t count = settings.bins.value_or(chosen.size() == 1   ? 72
                                                   : chosen.size() == 2 ? 36
                                                                        : 18);
  if (std::pow(count, chosen.size()) > 1e7) throw InputError("that is over ten million bins");
  VariableBins bins;
  for (const u32 variable : chosen) {
    const bool periodic = runs.front().bias.variables->at(variable).periodic();
    double low = periodic ? -std::numbers::pi : HUGE_VAL, high = -low;
    for (const BiasedRun& run : runs) {
      for (const std::vector<double>& sample : run.samples) {
        if (!periodic)
          std::tie(low, high) =
              std::pair(std::min(low, sample[variable]), std::max(high, sample[variable] + 1e-9));
      }
    }
    const double spacing = (high - low) / static_cast<double>(count);
    bins.axes.push_back({variable, low + spacing / 2, spacing, count, periodic});
  }
  return bins;
}

std::size_t block_at(double place) { return static_cast<std::size_t>(place * jackknife_blocks); }

/// Of the samples outside one block of time.
std::vector<double> probabilities(const BiasedRuns& runs, const VariableBins& bins,
                                  const LogWeights& log_weight, std::size_t left_out) {
  std::vector<std::pair<std::size_t, double>> weighed;
  double most = -HUGE_VAL;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const std::vector<std::vector<double>>& samples = runs[run].samples;
    for (std::size_t n = 0; n < samples.size(); ++n) {
      const std::optional<std::size_t> bin = bins.bin_of(samples[n]);
      if (!bin || block_at((static_cast<double>(n) + 0.5) / static_cast<double>(samples.size())) ==
                      left_out)
        continue;
      most = std::max(most, weighed.emplace_back(*bin, log_weight(run, n)).second);
    }
  }
  std::vector<double> sums(bins.size());
  for (const auto& [bin, logarithm] : weighed) sums[bin] += std::exp(logarithm - most);
  const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
  for (double& sum : sums) sum /= total;
  return sums;
}

/// `weights_without` gives the weights that the samples outside a block would lead to.
Landscape reweighted(const BiasedRuns& runs, const VariableBins& bins, double thermal_energy,
                     const std::function<LogWeights(std::size_t)>& weights_without) {
  Landscape landscape = {free_energies_of(
      probabilities(runs, bins, weights_without(jackknife_blocks), jackknife_blocks),
      thermal_energy)};
  MeanCurve parts;
  for (std::size_t block = 0; block < jackknife_blocks; ++block) {
    std::vector<double> energies = probabilities(runs, bins, weights_without(block), block);
    for (double& value : energies) value = value > 0 ? -thermal_energy * std::log(value) : NAN;
    parts.add(energies);
  }
  for (const double error : parts.errors())
    landscape.errors.push_back((jackknife_blocks - 1) * error);
  return landscape;
}

void add_landscape(Result& result, const BiasedRuns& runs, const VariableBins& bins,
                   const Landscape& landscape, double thermal_energy,
                   const std::vector<double>& from_samples = {}) {
  const std::vector<CollectiveVariable>& variables = *runs.front().bias.variables;
  for (const VariableBins::Axis& axis : bins.axes)
    result.table.push_back({variables[axis.variable].name});
  result.table.insert(result.table.end(), {{"free_energy"}, {"free_energy_error"}});
  if (!from_samples.empty()) result.table.push_back({"reweighted"});
  std::vector<double> place(variables.size());
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    if (std::isnan(landscape.values[bin])) continue;
    bins.go_to(bin, place);
    auto column = result.table.begin();
    for (const VariableBins::Axis& axis : bins.axes)
      (column++)->numbers.push_back(place[axis.variable]);
    for (const std::vector<double>* values :
         {&landscape.values, &landscape.errors, &from_samples}) {
      if (!values->empty()) (column++)->numbers.push_back((*values)[bin]);
    }
  }
  for (const BiasedRun& run : runs)
    result.frames.insert(result.frames.end(), run.rows.begin(), run.rows.end());
  result.figure =
      landscape_figure(bins, landscape, variables, runs.front().run.table.units, thermal_energy);
}

Result from_umbrellas(BiasedRuns& runs, const std::vector<u32>& chosen, double thermal_energy,
                      const Settings& settings) {
  ReducedEnergies energies;
  for (BiasedRun& run : runs) {
    std::vector<std::vector<double>> watched;
    for (const u32 variable : chosen) {
      std::vector<double>& values = watched.emplace_back(run.values(variable));
      const double last = values.back();
      for (double& value : values) value = run.bias.variables->at(variable).difference(value, last);
    }
    run.rows = sample_rows(run.run, run.rows, watched, settings).rows;
    run.read_samples();
    auto& own = energies.emplace_back();
    for (const std::vector<double>& sample : run.samples) {
      std::vector<double>& row = own.emplace_back();
      for (const BiasedRun& other : runs)
        row.push_back(other.bias.well_energy(sample) / thermal_energy);
    }
  }
  const Mbar whole(energies);
  const std::vector<std::vector<double>> overlap = whole.overlap();
  check_overlap(weakest_link(overlap), "runs", runs.front().run.table.anyway,
                [&](std::size_t run) { return runs[run].run.folder.filename().string(); });
  const auto weights_without = [&](std::size_t block) -> LogWeights {
    const auto part = std::make_shared<Mbar>(
        part_of(energies, [&](double place) { return block_at(place) != block; }),
        whole.free_energies());
    return [part, &energies](std::size_t run, std::size_t sample) {
      return part->log_weight(energies[run][sample]);
    };
  };
  const VariableBins bins = sampled_bins(runs, chosen, settings);
  Result result;
  add_landscape(result, runs, bins, reweighted(runs, bins, thermal_energy, weights_without),
                thermal_energy);
  if (runs.size() == 1) return result;
  result.findings.push_back({"least_overlap", {weakest_link(overlap).overlap}});
  result.figure.panels.push_back(overlap_panel(overlap, "run"));
  return result;
}

/// The hills of a run as its checkpoint has them.
class LastHills {
 public:
  explicit LastHills(const BiasedRun& run)
      : bias_(run.bias), unit_(HILL_QUANTUM * run.run.table.units.force_quantum) {
    const Metadynamics& hills = bias_.metadynamics.value();
    coefficients_ =
        read_checkpoint(run.run.folder / run_files::checkpoint).system.extended.get(hills.key());
    if (coefficients_.size() != hills.points())
      throw InputError(fmt::format("the checkpoint of '{}' has no hills", run.run.folder.string()));
  }

  double at(std::span<const double> values) const {
    return unit_ * bias_.hill_energy(coefficients_, values);
  }

 private:
  const BiasPotential& bias_;
  double unit_;
  std::vector<i64> coefficients_;
};

/// The grid's points, without those beyond its range.
VariableBins bins_of_grid(const BiasPotential& bias) {
  VariableBins bins;
  for (const Metadynamics::Axis& axis : bias.metadynamics.value().axes) {
    const bool periodic = bias.variables->at(axis.variable).periodic();
    bins.axes.push_back({axis.variable, axis.first + (periodic ? 0 : 2 * axis.spacing),
                         axis.spacing, axis.points - (periodic ? 0 : 4), periodic});
  }
  return bins;
}

/// The hills tend to 1 - 1 / factor of the free energy.
std::vector<double> from_hills(const BiasedRuns& runs, const std::vector<LastHills>& hills,
                               const VariableBins& bins) {
  std::vector<double> energies(bins.size()), place(runs.front().bias.variables->size());
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    bins.go_to(bin, place);
    for (std::size_t run = 0; run < runs.size(); ++run) {
      const double factor = runs[run].bias.metadynamics.value().bias_factor;
      energies[bin] -=
          factor / (factor - 1) * hills[run].at(place) / static_cast<double>(runs.size());
    }
  }
  const double least = std::ranges::min(energies);
  for (double& energy : energies) energy -= least;
  return energies;
}

// Samples are weighed by the last bias: Branduardi, Bussi and Parrinello, J. Chem. Theory Comput.
// 8, 2247 (2012). It is far from that of the first quarter.
Result from_metadynamics(BiasedRuns& runs, const std::vector<u32>& chosen, double thermal_energy,
                         const Settings& settings) {
  std::vector<LastHills> hills;
  std::vector<std::vector<double>> logarithms;
  for (BiasedRun& run : runs) {
    const bool grows = run.bias.metadynamics.value().height > 0;
    if (grows && run.rows.back() != run.run.rows({.stage = settings.frames.stage}).back())
      throw InputError(
          "only the last hills are kept, so the chosen rows must go on to the end of the stage. To "
          "watch the hills converge, analyse the run between its resumes");
    if (!settings.all_rows && grows)
      run.rows.erase(run.rows.begin(), run.rows.begin() + std::ssize(run.rows) / 4);
    run.read_samples();
    hills.emplace_back(run);
    std::vector<double>& own = logarithms.emplace_back();
    for (const std::vector<double>& sample : run.samples)
      own.push_back((hills.back().at(sample) + run.bias.well_energy(sample)) / thermal_energy);
    const double most = std::ranges::max(own);
    const double sum = std::accumulate(own.begin(), own.end(), 0.0, [&](double total, double one) {
      return total + std::exp(one - most);
    });
    for (double& one : own) one -= most + std::log(sum);
  }
  const VariableBins grid = bins_of_grid(runs.front().bias);
  // Hills cannot follow a steep wall, and say nothing of the places that it shuts off.
  const bool on_grid = !settings.bins && runs.front().bias.wells.empty() &&
                       runs.front().bias.metadynamics.value().height > 0 &&
                       std::ranges::equal(chosen, grid.axes, {}, {}, &VariableBins::Axis::variable);
  const VariableBins bins = on_grid ? grid : sampled_bins(runs, chosen, settings);
  const Landscape sampled = reweighted(runs, bins, thermal_energy, [&](std::size_t) -> LogWeights {
    return [&](std::size_t run, std::size_t sample) { return logarithms[run][sample]; };
  });
  Result result;
  if (on_grid) {
    add_landscape(result, runs, bins, {from_hills(runs, hills, bins), sampled.errors},
                  thermal_energy, sampled.values);
  } else {
    add_landscape(result, runs, bins, sampled, thermal_energy);
  }
  return result;
}

}  // namespace

Result potential_of_mean_force(const std::vector<RecordedRun>& runs, const Settings& settings) {
  BiasedRuns biased = read_biased_runs(runs, settings);
  const RecordedRun& first = runs.front();
  const double thermal_energy = first.table.units.boltzmann *
                                first.temperature_in(first.stage_of(biased.front().rows.back()));
  const std::vector<u32> chosen = chosen_variables(biased, settings);
  forget_restraints(biased, chosen);
  Result result = (biased.front().bias.metadynamics ? from_metadynamics : from_umbrellas)(
      biased, chosen, thermal_energy, settings);
  // A bin with only a few samples may be the lowest by chance.
  std::vector<double> energies = result.column("free_energy").numbers;
  std::ranges::transform(
      energies, result.column("free_energy_error").numbers, energies.begin(),
      [](double energy, double error) { return std::isnan(error) ? HUGE_VAL : energy + error; });
  const auto lowest =
      static_cast<std::size_t>(std::ranges::min_element(energies) - energies.begin());
  for (const Column& column : std::span(result.table).first(chosen.size()))
    result.findings.push_back({column.name + "_at_minimum", {column.numbers[lowest]}});
  return result;
}

}  // namespace lockstep
