#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "measure/pair_histogram.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

constexpr u32 default_bins = 200;
constexpr double default_shells = 4;

struct FirstShell {
  std::size_t peak;
  std::size_t minimum;
};

/// A peak or a minimum counts if no value passes it within the next eighth of r. A peak must also
/// rest on enough pairs, so that noise does not count. `pairs` is the running total of pairs.
std::optional<FirstShell> first_shell(const std::vector<double>& g,
                                      const std::vector<double>& pairs) {
  const auto ahead = [&](std::size_t bin) {
    return std::span(g).subspan(bin, std::min(bin / 8 + 2, g.size() - bin));
  };
  const auto stands_out = [&](std::size_t bin) {
    return (1 - 1 / g[bin]) * std::sqrt(pairs[bin] - (bin > 0 ? pairs[bin - 1] : 0)) > 4;
  };
  const double tall = std::max(1.1, 0.3 * std::ranges::max(g));
  std::size_t peak = 0;
  while (peak < g.size() &&
         (g[peak] < tall || g[peak] < std::ranges::max(ahead(peak)) || !stands_out(peak)))
    ++peak;
  for (std::size_t bin = peak + 1; bin + 1 < g.size(); ++bin) {
    const bool gap = g[bin] == 0 && g[bin + 1] == 0;
    if (gap || (g[bin] < 0.6 * g[peak] && g[bin] <= std::ranges::min(ahead(bin))))
      return FirstShell{peak, bin};
  }
  return {};
}

struct Shells {
  std::string suffix;  ///< The names of its columns end in this.
  PairHistogram::Kinds kinds;
  MeanCurve g, coordination;

  /// g is the same for A around B as for B around A.
  bool mirrored() const { return kinds && kinds->first > kinds->second; }
};

std::vector<Shells> shells_of(const Selection& sample) {
  std::vector<Shells> all(1);
  for (std::size_t a = 0; sample.mixed() && a < sample.kinds.size(); ++a) {
    for (std::size_t b = 0; b < sample.kinds.size(); ++b)
      all.push_back({fmt::format("_{}_{}", sample.kinds[a], sample.kinds[b]), std::pair(a, b)});
  }
  return all;
}

/// A run's first frame is often a lattice, whose spikes would pass for the liquid's peaks.
void warn_if_start_differs(const std::vector<double>& first, const MeanCurve& g, double blocks,
                           double next_time) {
  double own = 0;
  double all = 0;
  for (std::size_t bin = 0; bin < first.size(); ++bin) {
    own += std::pow(first[bin] - g.at(bin).value, 2);
    all += std::pow(g.at(bin).error * (blocks - 1), 2);
  }
  // They are equal if the other blocks are all alike.
  if (blocks < 5 || !(own > 0.8 * all)) return;
  warn(fmt::format("the first frames differ from all others. To leave them out, give --time {:g}:",
                   next_time));
}

void add_findings(const Shells& shells, const Selection& sample, const std::vector<double>& r,
                  const Symbols& symbols, Result& result) {
  std::vector<double> pairs = shells.coordination.values();
  const double centres = shells.kinds ? sample.counts[shells.kinds->first] : sample.size();
  for (double& count : pairs) count *= centres * static_cast<double>(sample.frames.size()) / 2;
  const std::optional<FirstShell> first = first_shell(shells.g.values(), pairs);
  if (!first && !shells.kinds)
    say(stderr, "No first shell stands out, so no coordination number is given.\n");
  if (!first) return;
  const double half_bin = r.front();
  if (!shells.kinds) {
    result.findings.push_back({"first_peak", {r[first->peak], half_bin}, symbols.length});
    result.findings.push_back({"peak_height", shells.g.at(first->peak)});
  }
  if (!shells.mirrored())
    result.findings.push_back(
        {"first_minimum" + shells.suffix, {r[first->minimum] + half_bin}, symbols.length});
  result.findings.push_back(
      {"coordination" + shells.suffix, shells.coordination.at(first->minimum)});
}

}  // namespace

Result radial_distribution(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  const Selection sample = Selection::of_real_atoms(trajectory, settings);
  const PairHistogram empty(trajectory, sample,
                            choose_r_max(trajectory, sample, settings, default_shells),
                            settings.bins.value_or(default_bins));
  std::vector<Shells> all = shells_of(sample);
  Progress progress("rdf", sample.frames.size());
  const auto blocks = blocks_of(sample.frames, time_blocks);
  std::vector<double> first_block;
  for (const std::span<const u64> block : blocks) {
    PairHistogram histogram = empty;
    for (const u64 frame : block) {
      histogram.add(trajectory.read(frame));
      progress.advance();
    }
    if (first_block.empty()) first_block = histogram.g();
    for (Shells& shells : all) {
      shells.g.add(histogram.g(shells.kinds), static_cast<double>(block.size()));
      shells.coordination.add(histogram.coordination(shells.kinds),
                              static_cast<double>(block.size()));
    }
  }

  if (blocks.size() > 1)
    warn_if_start_differs(first_block, all.front().g, static_cast<double>(blocks.size()),
                          contents.timeline.times[blocks[1].front()]);

  const Symbols symbols(contents.units);
  const std::vector<double> r = empty.centres();
  Result result{sample.frames, {{"r", r}}};
  Panel panel{.x_label = with_unit("r", symbols.length), .y_label = "g(r)", .level = 1};
  for (const Shells& shells : all) {
    if (!shells.mirrored()) result.table.push_back({"g" + shells.suffix, shells.g.values()});
    result.table.push_back({"coordination" + shells.suffix, shells.coordination.values()});
    add_findings(shells, sample, r, symbols, result);
    if (shells.mirrored() || (shells.kinds && sample.kinds.size() > 3)) continue;
    const std::string label =
        shells.kinds ? sample.kinds[shells.kinds->first] + "–" + sample.kinds[shells.kinds->second]
        : sample.mixed() ? "all"
                         : "";
    panel.curves.push_back({label, r, shells.g.values(), shells.g.errors()});
  }
  if (sample.frames.size() > 1) result.table.push_back({"g_error", all.front().g.errors()});
  result.figure.panels = {panel};
  return result;
}

}  // namespace lockstep
