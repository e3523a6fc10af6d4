// Elastic constants, as central differences of the stress.
#include <fmt/format.h>

#include <Eigen/Dense>
#include <algorithm>
#include <numbers>

#include "cli/terminal.hpp"
#include "lockstep/errors.hpp"
#include "measure/analysis.hpp"
#include "measure/atom_stress.hpp"
#include "model/observables.hpp"
#include "series/correlation.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {
namespace elasticity {

/// Voigt's order is xx, yy, zz, yz, xz, xy. This has the box's element for each.
constexpr std::array<std::size_t, 6> element_of = {0, 1, 2, 5, 4, 3};

using Stresses = std::array<Estimate, 6>;

struct StrainedRun {
  std::size_t element;
  double strain;
  Stresses pressures;
  std::vector<u64> rows;
};

StrainedRun read_strained(const RecordedRun& run, const Settings& settings) {
  const std::vector<Stage>& stages = run.table.timeline.stages;
  const auto stage = std::ranges::find(stages, true, &Stage::elastic);
  if (stage == stages.end())
    throw InputError("this run has no stage with 'elastic'. Add one, as in run: [{elastic: {}}]");
  const UpperTriangular& strains = stage->deformation.strain;
  const auto strain = std::ranges::find_if(strains, [](double value) { return value != 0; });
  FrameChoice choice = settings.frames;
  choice.stage = stage->name;
  StrainedRun strained{
      static_cast<std::size_t>(strain - strains.begin()), *strain, {}, run.rows(choice)};
  std::vector<u64>& rows = strained.rows;
  if (!stage->minimization && !settings.all_rows)
    rows.erase(rows.begin(), rows.begin() + std::ssize(rows) / 5);
  for (std::size_t n = 0; n < 6; ++n) {
    const std::vector<double> values = run.table.values(pressure_columns[n], rows);
    strained.pressures[n] =
        stage->minimization ? Estimate{values.back()} : correlated_mean(values).mean;
  }
  return strained;
}

/// The runs with one strain are independent samples, whose means are averaged.
Estimate mean_pressure(std::span<const StrainedRun> runs, std::size_t strained, int sign,
                       std::size_t element) {
  double sum = 0, variance = 0, count = 0;
  for (const StrainedRun& run : runs) {
    if (run.element != strained || sign * run.strain < 0) continue;
    sum += run.pressures[element].value;
    variance += std::pow(run.pressures[element].error, 2);
    ++count;
  }
  if (count == 0)
    throw InputError(fmt::format("the elastic constants need every strain, and no run has {}{}",
                                 sign > 0 ? '+' : '-', upper_names[strained]));
  return {sum / count, std::sqrt(variance) / count};
}

/// Hill's means of the bounds of Voigt and Reuss, for a polycrystal with no texture.
void add_moduli(Result& result, const Eigen::MatrixXd& c, const std::string& unit) {
  const Eigen::MatrixXd s = c.inverse();
  const auto sums = [](const Eigen::MatrixXd& m) {
    return std::array{m(0, 0) + m(1, 1) + m(2, 2), m(0, 1) + m(0, 2) + m(1, 2),
                      m(3, 3) + m(4, 4) + m(5, 5)};
  };
  const auto [c_normal, c_cross, c_shear] = sums(c);
  const auto [s_normal, s_cross, s_shear] = sums(s);
  const double bulk = ((c_normal + 2 * c_cross) / 9 + 1 / (s_normal + 2 * s_cross)) / 2;
  const double shear =
      ((c_normal - c_cross + 3 * c_shear) / 15 + 15 / (4 * (s_normal - s_cross) + 3 * s_shear)) / 2;
  result.findings.push_back({"bulk_modulus", {bulk}, unit});
  result.findings.push_back({"shear_modulus", {shear}, unit});
  result.findings.push_back({"youngs_modulus", {9 * bulk * shear / (3 * bulk + shear)}, unit});
  result.findings.push_back(
      {"poisson_ratio", {(3 * bulk - 2 * shear) / (6 * bulk + 2 * shear)}, ""});
}

/// Young's modulus along each direction in the planes of two axes.
Panel directional_moduli(const Eigen::MatrixXd& c, std::span<const std::size_t> voigt,
                         const std::string& unit) {
  const Eigen::MatrixXd s = c.inverse();
  Panel panel{"angle from the plane's first axis (°)", with_unit("Young's modulus", unit)};
  for (const std::size_t plane : voigt) {
    const std::size_t shear = element_of[plane];
    if (shear < 3) continue;
    Curve curve{fmt::format("{} plane", upper_names[shear]), evenly_spaced(181, 1)};
    for (const double angle : curve.x) {
      Vec3 direction;
      direction[upper_row[shear]] = std::cos(angle * std::numbers::pi / 180);
      direction[upper_column[shear]] = std::sin(angle * std::numbers::pi / 180);
      Eigen::VectorXd stress(c.rows());
      for (Eigen::Index n = 0; n < c.rows(); ++n) {
        const std::size_t element = element_of[voigt[n]];
        stress(n) = direction[upper_row[element]] * direction[upper_column[element]];
      }
      curve.y.push_back(1 / stress.dot(s * stress));
    }
    panel.curves.push_back(curve);
  }
  return panel;
}

}  // namespace elasticity
}  // namespace

Result elastic_constants(const std::vector<RecordedRun>& runs, const Settings& settings) {
  using namespace elasticity;
  std::vector<StrainedRun> strained(runs.size());
  std::ranges::transform(runs, strained.begin(),
                         [&](const RecordedRun& run) { return read_strained(run, settings); });
  const ThermoTable& table = runs.front().table;
  const StressUnit unit(table.units, table.dimension);
  const auto slope = [&](std::size_t of, std::size_t by) {
    const Estimate stretched = mean_pressure(strained, element_of[by], 1, element_of[of]);
    const Estimate pressed = mean_pressure(strained, element_of[by], -1, element_of[of]);
    const double scale = unit.per_pressure / (2 * std::abs(strained.front().strain));
    return Estimate{scale * (pressed.value - stretched.value),
                    scale * std::hypot(pressed.error, stretched.error)};
  };

  const std::vector<std::size_t> voigt = table.dimension == 2
                                             ? std::vector<std::size_t>{0, 1, 5}
                                             : std::vector<std::size_t>{0, 1, 2, 3, 4, 5};
  const auto size = std::ssize(voigt);
  Eigen::MatrixXd c(size, size), errors(size, size);
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = 0; j < size; ++j) {
      const Estimate one = slope(voigt[i], voigt[j]), other = slope(voigt[j], voigt[i]);
      c(i, j) = (one.value + other.value) / 2;
      errors(i, j) = i == j ? one.error : std::hypot(one.error, other.error) / 2;
    }
  }

  Result result{strained.front().rows, {{"i"}, {"j"}, {"c"}, {"c_error"}}};
  const double largest = c.cwiseAbs().maxCoeff();
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = i; j < size; ++j) {
      const std::array row = {static_cast<double>(voigt[i] + 1), static_cast<double>(voigt[j] + 1),
                              c(i, j), errors(i, j)};
      for (std::size_t n = 0; n < row.size(); ++n) result.table[n].numbers.push_back(row[n]);
      // Those that a crystal's symmetry makes zero are only in the table.
      const bool orthotropic = i == j || voigt[j] < 3;
      if (orthotropic || std::abs(c(i, j)) > std::fmax(1e-3 * largest, 3 * errors(i, j)))
        result.findings.push_back({fmt::format("c{}{}", voigt[i] + 1, voigt[j] + 1),
                                   {c(i, j), errors(i, j)},
                                   unit.symbol});
    }
  }
  const bool stable = c.selfadjointView<Eigen::Upper>().eigenvalues().minCoeff() > 0;
  if (!stable) warn("these constants are those of no stable solid, so there are no moduli");
  if (stable && table.dimension == 3) add_moduli(result, c, unit.symbol);
  result.figure.panels = {directional_moduli(c, voigt, unit.symbol)};
  return result;
}

}  // namespace lockstep
