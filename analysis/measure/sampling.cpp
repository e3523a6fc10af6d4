#include "measure/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "series/correlation.hpp"

namespace lockstep {
namespace {

constexpr std::size_t fewest_rows = 20;
// Klimovich, Shirts and Mobley, J. Comput. Aided Mol. Des. 29, 397 (2015), ask for 0.03.
constexpr double good_overlap = 0.03;
constexpr double least_overlap = 0.002;

}  // namespace

SampleRows sample_rows(const RecordedRun& run, std::span<const u64> rows,
                       const std::vector<std::vector<double>>& series, const Settings& settings) {
  if (rows.size() < fewest_rows)
    throw InputError(
        fmt::format("'{}' has {} rows in this stage, and a free energy needs at least {}. Run "
                    "longer, or set output.thermo.every",
                    run.folder.string(), rows.size(), fewest_rows));
  std::size_t first = 0;
  for (const std::vector<double>& values : series)
    first = settings.all_rows ? 0 : std::max(first, transient_length(values));
  const auto count = static_cast<double>(rows.size() - first);
  SampleRows samples = {.independent = count};
  double most_independent = 1;
  for (const std::vector<double>& values : series) {
    const double independent = correlated_mean(std::span(values).subspan(first)).independent;
    samples.independent = std::min(samples.independent, independent);
    most_independent = std::max(most_independent, independent);
  }
  const auto stride = static_cast<std::size_t>(count / std::max(3 * most_independent, 200.0));
  for (std::size_t n = first; n < rows.size();
       n += settings.all_rows ? 1 : std::max<std::size_t>(stride, 1))
    samples.rows.push_back(rows[n]);
  return samples;
}

void check_overlap(const WeakestLink& link, std::string_view kind, bool anyway,
                   const std::function<std::string(std::size_t)>& name_of) {
  if (link.overlap >= good_overlap) return;
  const std::string text = fmt::format(
      "{} {} and {} {}: their overlap is {:.2g}, and {} or more is wanted. Add some between them",
      kind, name_of(link.one), name_of(link.other),
      link.overlap < least_overlap ? "do not overlap" : "overlap little", link.overlap,
      good_overlap);
  link.overlap < least_overlap ? refuse_unless(anyway, text) : warn(text);
}

Panel overlap_panel(const std::vector<std::vector<double>>& overlap, const std::string& kind) {
  const std::vector<double> numbers = evenly_spaced(overlap.size(), 1);
  Heatmap map = {"overlap", numbers, numbers};
  for (const std::vector<double>& row : overlap)
    map.values.insert(map.values.end(), row.begin(), row.end());
  for (double& value : map.values) value = value < least_overlap ? NAN : value;
  return {.x_label = kind, .y_label = kind, .map = map};
}

ReducedEnergies part_of(const ReducedEnergies& energies,
                        const std::function<bool(double)>& wanted) {
  ReducedEnergies part(energies.size());
  for (std::size_t state = 0; state < part.size(); ++state) {
    for (std::size_t n = 0; n < energies[state].size(); ++n) {
      if (wanted((static_cast<double>(n) + 0.5) / static_cast<double>(energies[state].size())))
        part[state].push_back(energies[state][n]);
    }
  }
  return part;
}

}  // namespace lockstep
