// S(q) comes from every wave vector of the box as far up in q as a budget allows, since that is
// exact. Beyond that it comes from g(r), whose finite range matters only at low q. Both cost a
// bounded amount for each atom.
#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "cli/terminal.hpp"
#include "lockstep/errors.hpp"
#include "measure/density_waves.hpp"
#include "measure/pair_histogram.hpp"
#include "measure/pair_search.hpp"
#include "plot/axis.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

using std::numbers::pi;

constexpr u32 default_wave_bins = 200;
constexpr double default_wave_shells = 8;
constexpr u32 distance_bins = 4000;
constexpr double fewest_waves = 4000;
constexpr double atom_waves_per_frame = 5e8;
constexpr double most_waves = 2e8;

double wave_count(double volume, int dimension, double q_max) {
  return volume * std::pow(q_max, dimension) / (dimension == 2 ? 8 * pi : 12 * pi * pi);
}

/// Returns the number of shells of wave vectors that are summed directly.
std::size_t direct_shells(const Selection& sample, const Settings& settings, double volume,
                          int dimension, double width, std::size_t bins) {
  const auto waves_below = [&](std::size_t shell) {
    return wave_count(volume, dimension, width * static_cast<double>(shell));
  };
  if (settings.exact && waves_below(bins) > most_waves)
    throw InputError(
        fmt::format("that is {:.2g} wave vectors. Give a smaller --q-max, or leave out --exact",
                    waves_below(bins)));
  const double budget = std::clamp(atom_waves_per_frame / sample.size(), fewest_waves, 1e6);
  std::size_t shells = bins;
  while (!settings.exact && waves_below(shells) > budget) --shells;
  return shells;
}

/// Returns the Fourier transform of g - 1, whose last quarter is faded out to avoid ripples.
double transform(const PairHistogram& histogram, const std::vector<double>& g, int dimension,
                 double q) {
  double sum = 0;
  for (std::size_t bin = 0; bin < g.size(); ++bin) {
    const double place = static_cast<double>(bin) + 0.5;
    const double phase = q * place * histogram.bin_width();
    const double fading = std::max(0.0, 4 * place / static_cast<double>(g.size()) - 3);
    sum += (g[bin] - 1) * histogram.shell_volume(bin) * (1 + std::cos(pi * fading)) / 2 *
           (dimension == 2 ? j0(phase) : std::sin(phase) / phase);
  }
  return sum;
}

/// The transform cuts g off, which is harmless only where it has come to 1.
bool has_settled(const std::vector<double>& g) {
  const std::span<const double> tail = std::span(g).last(g.size() / 4);
  double squares = 0;
  for (const double value : tail) squares += (value - 1) * (value - 1);
  return std::abs(mean_of(tail) - 1) < 0.05 && squares < 0.04 * static_cast<double>(tail.size());
}

}  // namespace

Result structure_factor(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  const int dimension = contents.dimension;
  const Selection sample = Selection::of_real_atoms(trajectory, settings);
  const Snapshot first = trajectory.read(sample.frames.front());
  const std::size_t bins = settings.bins.value_or(default_wave_bins);
  const std::size_t kinds = sample.kinds.size();
  const double q_max =
      settings.q_max ? *settings.q_max : round_down(30 / Spacing(first, sample.atoms).shell);
  const double width = q_max / static_cast<double>(bins);
  const std::size_t direct =
      direct_shells(sample, settings, first.cell.box().volume(), dimension, width, bins);

  WaveSums waves(kinds, direct);
  PairHistogram pairs(trajectory, sample,
                      choose_r_max(trajectory, sample, settings, default_wave_shells),
                      distance_bins);
  Progress progress("sq", sample.frames.size());
  for (const u64 index : sample.frames) {
    const Snapshot frame = trajectory.read(index);
    waves.add(frame, sample, dimension, width);
    if (direct < bins) pairs.add(frame);
    progress.advance();
  }

  // A crystal, a film or a droplet needs the direct sum over wave vectors, so its table ends where
  // that sum does.
  const bool cut = direct < bins && !has_settled(pairs.g());
  if (cut && wave_count(first.cell.box().volume(), dimension, q_max) * sample.size() <
                 20 * atom_waves_per_frame) {
    Settings exact = settings;
    exact.exact = true;
    return structure_factor(trajectory, exact);
  }
  if (cut) {
    warn(fmt::format(
        "S(q) ends at q = {:.3g}, since this is no uniform fluid, and more wave vectors "
        "would take long. For all of them, give --exact",
        width * static_cast<double>(direct)));
  }

  std::vector<std::size_t> shells;
  std::vector<double> q, vectors;
  for (std::size_t shell = 0; shell < (cut ? direct : bins); ++shell) {
    if (shell < direct && waves.vectors[shell] == 0) continue;
    shells.push_back(shell);
    q.push_back(shell < direct ? waves.lengths[shell] / waves.vectors[shell]
                               : (static_cast<double>(shell) + 0.5) * width);
    vectors.push_back(
        shell < direct ? waves.vectors[shell] / static_cast<double>(sample.frames.size()) : 0);
  }
  if (shells.empty())
    throw InputError("the box has no wave vector that short. Give a larger --q-max, or --exact");

  // The partial factors are those of Ashcroft and Langreth, Phys. Rev. 156, 685 (1967).
  const Symbols symbols(contents.units);
  Result result{sample.frames,
                {{"q", q}, {"s", std::vector<double>(q.size())}, {"wave_vectors", vectors}}};
  Panel panel{.x_label = with_unit("q", symbols.per_length),
              .y_label = "S(q)",
              .curves = {{sample.mixed() ? "all" : "", q}},
              .level = 1};
  for (std::size_t a = 0; a < kinds; ++a) {
    for (std::size_t b = a; b < kinds; ++b) {
      const double atoms = std::sqrt(sample.counts[a] * sample.counts[b]);
      const std::vector<double> g =
          direct < bins ? pairs.g(std::pair(a, b)) : std::vector<double>();
      std::vector<double> partial;
      for (const std::size_t shell : shells) {
        const std::size_t row = partial.size();
        partial.push_back(shell < direct
                              ? waves.products[a * kinds + b][shell] / waves.vectors[shell] / atoms
                              : (a == b ? 1 : 0) + atoms / pairs.mean_volume() *
                                                       transform(pairs, g, dimension, q[row]));
        result.table[1].numbers[row] += (a == b ? 1 : 2) * atoms / sample.size() * partial.back();
      }
      if (!sample.mixed()) continue;
      result.table.push_back({fmt::format("s_{}_{}", sample.kinds[a], sample.kinds[b]), partial});
      if (kinds <= 3) panel.curves.push_back({sample.kinds[a] + "–" + sample.kinds[b], q, partial});
    }
  }
  const std::vector<double>& total = panel.curves.front().y = result.table[1].numbers;
  const auto peak = static_cast<std::size_t>(std::ranges::max_element(total) - total.begin());
  if (!cut)
    result.findings = {{"highest_peak", {q[peak], width / 2}, symbols.per_length},
                       {"peak_height", {total[peak]}}};
  result.figure.panels = {panel};
  return result;
}

}  // namespace lockstep
