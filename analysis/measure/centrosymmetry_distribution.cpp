#include "cli/terminal.hpp"
#include "measure/centrosymmetry.hpp"
#include "measure/pair_search.hpp"
#include "measure/selection.hpp"
#include "plot/axis.hpp"
#include "series/correlation.hpp"
#include "source/symbols.hpp"

namespace lockstep {

Result centrosymmetry_distribution(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  require_all_atoms(contents, "the centrosymmetry");
  const Selection sample(trajectory, settings);
  const u32 neighbors = settings.properties.neighbors ? *settings.properties.neighbors
                                                      : usual_neighbor_count(trajectory);
  // A neighbour with no opposite adds about the square of its distance.
  const double contact =
      Spacing(trajectory.read(sample.frames.front()), atoms_of_species(contents, {})).contact;
  const u32 bins = settings.bins.value_or(200);
  const double width = round_down(0.5 * neighbors * contact * contact / bins);

  const double share = 1 / (sample.size() * static_cast<double>(sample.frames.size()));
  std::vector<double> fractions(bins), times, means;
  Progress progress("centrosymmetry", sample.frames.size());
  for (const u64 index : sample.frames) {
    const Snapshot frame = trajectory.read(index);
    std::vector<double> values = centrosymmetry_of(frame, neighbors);
    keep_only(values, sample.atoms);
    for (const double value : values)
      fractions[static_cast<std::size_t>(std::min(value / width, bins - 1.0))] += share;
    times.push_back(frame.time);
    means.push_back(mean_of(values));
    progress.advance();
  }
  std::vector<double> above(bins);
  for (std::size_t bin = bins - 1; bin > 0; --bin) above[bin - 1] = above[bin] + fractions[bin];

  const Symbols symbols(contents.units);
  const std::vector<double> middles = evenly_spaced(bins, width, width / 2);
  Figure figure{{{.x_label = with_unit("centrosymmetry", symbols.area),
                  .y_label = "fraction of atoms",
                  .curves = {{"", middles, fractions}},
                  .logarithmic_y = true}},
                2};
  if (times.size() > 1)
    figure.panels.push_back({.x_label = with_unit("time", symbols.time),
                             .y_label = with_unit("mean centrosymmetry", symbols.area),
                             .curves = {{"", times, means, {}, stroke_for(times.size())}},
                             .level = 0});
  return {sample.frames,
          {{"centrosymmetry", middles}, {"fraction", fractions}, {"fraction_above", above}},
          figure,
          {{"centrosymmetry", correlated_mean(means).mean, symbols.area},
           {"neighbors", {1.0 * neighbors}}}};
}

}  // namespace lockstep
