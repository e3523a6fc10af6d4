#include <fmt/format.h>

#include <map>
#include <numbers>
#include <numeric>

#include "cli/terminal.hpp"
#include "lockstep/errors.hpp"
#include "measure/conformation.hpp"
#include "model/selection/residues.hpp"
#include "source/rigid_body.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

/// Returns each atom's mean square distance from its mean position, by Welford's recurrence.
std::vector<double> position_variances(FittedFrames& sample) {
  const std::vector<u32>& atoms = sample.atoms();
  std::vector<Vec3> means(atoms.size());
  std::vector<double> squares(atoms.size());
  double count = 0;
  Progress progress("rmsf", sample.frames().size());
  for (const u64 index : sample.frames()) {
    const std::vector<Vec3> positions = positions_of(sample.read(index), atoms);
    ++count;
    for (std::size_t n = 0; n < atoms.size(); ++n) {
      const Vec3 apart = positions[n] - means[n];
      means[n] += apart / count;
      squares[n] += dot(apart, positions[n] - means[n]);
    }
    progress.advance();
  }
  for (double& sum : squares) sum /= count;
  return squares;
}

/// A row of the table is an atom, or a residue that goes by its first atom.
struct Fluctuation {
  u32 atom = 0;
  double variance = 0;
};

std::vector<Fluctuation> residue_means(const Contents& contents, const std::vector<u32>& residues,
                                       const std::vector<Fluctuation>& atoms, bool by_mass) {
  std::map<u32, std::pair<std::vector<u32>, std::vector<double>>> parts;
  for (const auto& [atom, variance] : atoms) {
    parts[residues[atom]].first.push_back(atom);
    parts[residues[atom]].second.push_back(variance);
  }
  std::vector<Fluctuation> rows;
  for (const auto& [residue, part] : parts) {
    const std::vector<double> weights = weights_of(contents, part.first, by_mass);
    rows.push_back({part.first.front(),
                    std::inner_product(weights.begin(), weights.end(), part.second.begin(), 0.0)});
  }
  return rows;
}

std::vector<Column> fluctuation_table(const Contents& contents,
                                      const std::vector<Fluctuation>& rows, bool per_residue) {
  std::vector<Column> table;
  const auto add = [&](const char* name, auto value) {
    Column& column = table.emplace_back(Column{name});
    for (const Fluctuation& row : rows) {
      if constexpr (std::is_arithmetic_v<decltype(value(row))>) {
        column.numbers.push_back(static_cast<double>(value(row)));
      } else {
        column.texts.push_back(value(row));
      }
    }
  };
  const auto label = [&](const Fluctuation& row) { return contents.labels[row.atom]; };
  if (!per_residue)
    add("atom", [&](const Fluctuation& row) { return contents.number_of(row.atom); });
  if (!contents.labels.empty()) {
    if (!per_residue) add("name", [&](const Fluctuation& row) { return label(row).name; });
    add("resname", [&](const Fluctuation& row) { return label(row).residue; });
    add("resid", [&](const Fluctuation& row) { return residue_id(label(row)); });
    add("chain", [&](const Fluctuation& row) { return chain_name(label(row)); });
  }
  add("rmsf", [](const Fluctuation& row) { return std::sqrt(row.variance); });
  add("b_factor", [](const Fluctuation& row) {
    return 8 * std::numbers::pi * std::numbers::pi / 3 * row.variance;
  });
  return table;
}

/// Against the residues' numbers, each chain is a curve.
Panel fluctuation_panel(const Contents& contents, const std::vector<Fluctuation>& rows,
                        bool by_residue) {
  Panel panel{.x_label = by_residue ? "residue" : "atom",
              .y_label = with_unit("RMSF", Symbols(contents.units).length)};
  for (const auto& [atom, variance] : rows) {
    const auto x = static_cast<double>(by_residue ? contents.labels[atom].residue_number
                                                  : contents.number_of(atom));
    const std::string chain = by_residue ? chain_name(contents.labels[atom]) : "";
    if (panel.curves.empty() || chain != panel.curves.back().label ||
        x < panel.curves.back().x.back())
      panel.curves.push_back({.label = chain, .stroke = stroke_for(rows.size())});
    panel.curves.back().x.push_back(x);
    panel.curves.back().y.push_back(std::sqrt(variance));
  }
  for (Curve& curve : panel.curves) {
    if (panel.curves.size() == 1 || panel.curves.size() > 8) curve.label.clear();
  }
  return panel;
}

}  // namespace

Result root_mean_square_fluctuation(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  if (settings.per_residue && contents.labels.empty())
    throw InputError(fmt::format("--per-residue needs residues, and '{}' has none", contents.name));
  FittedFrames sample(trajectory, settings);
  if (sample.frames().size() < 2) throw InputError("fluctuations need at least two frames");
  if (!settings.no_fit && !settings.superposition.has_reference()) sample.fit_to_mean();
  const std::vector<double> variances = position_variances(sample);
  std::vector<Fluctuation> rows;
  for (std::size_t n = 0; n < variances.size(); ++n)
    rows.push_back({sample.atoms()[n], variances[n]});

  const std::vector<u32> residues = residue_indices(contents.labels);
  if (settings.per_residue)
    rows = residue_means(contents, residues, rows, settings.superposition.mass_weighted);
  const bool one_per_residue =
      !residues.empty() && std::ranges::adjacent_find(rows, {}, [&](const Fluctuation& row) {
                             return residues[row.atom];
                           }) == rows.end();
  Result result{sample.frames(), fluctuation_table(contents, rows, settings.per_residue)};
  result.figure.panels = {fluctuation_panel(contents, rows, one_per_residue)};
  const std::vector<double>& values = result.column("rmsf").numbers;
  const std::string unit = Symbols(contents.units).length;
  result.findings = {{"rmsf", {mean_of(values)}, unit},
                     {"rmsf_max", {std::ranges::max(values)}, unit}};
  result.atoms = sample.atoms().size();
  return result;
}

}  // namespace lockstep
