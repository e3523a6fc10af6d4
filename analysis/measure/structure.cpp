#include "cli/terminal.hpp"
#include "measure/common_neighbors.hpp"
#include "measure/selection.hpp"
#include "series/correlation.hpp"
#include "source/symbols.hpp"

namespace lockstep {

// All atoms count as neighbours. The sample says which are tallied.
Result structure_fractions(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  require_all_atoms(contents, "the local structure");
  const Selection sample(trajectory, settings);
  std::vector<double> steps, times;
  std::array<std::vector<double>, structures.size()> fractions;
  Progress progress("structure", sample.frames.size());
  for (const u64 index : sample.frames) {
    const Snapshot frame = trajectory.read(index);
    const std::vector<Structure> found = local_structures(frame);
    std::array<double, structures.size()> counts{};
    for (const u32 atom : sample.atoms) ++counts[static_cast<std::size_t>(found[atom])];
    for (std::size_t type = 0; type < counts.size(); ++type)
      fractions[type].push_back(counts[type] / sample.size());
    steps.push_back(static_cast<double>(frame.step));
    times.push_back(frame.time);
    progress.advance();
  }

  Result result{sample.frames, {{"step", steps}, {"time", times}}};
  Panel panel{.x_label = with_unit("time", Symbols(contents.units).time),
              .y_label = "fraction of atoms",
              .y_range = std::pair(-0.001, 1.0)};
  using enum Structure;
  for (const Structure structure : {fcc, hcp, bcc, other, cubic_diamond, hexagonal_diamond}) {
    const auto type = static_cast<std::size_t>(structure);
    const auto& [name, label, color] = structures[type];
    result.table.push_back({name, fractions[type]});
    result.findings.push_back({name, correlated_mean(fractions[type]).mean});
    if (std::ranges::max(fractions[type]) == 0) continue;
    panel.curves.push_back(
        {label, times, fractions[type], {}, stroke_for(times.size()), blend(color, ink, 0.2)});
  }
  result.figure.panels = {panel};
  return result;
}

}  // namespace lockstep
