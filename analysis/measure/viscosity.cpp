// Green and Kubo: the shear viscosity is V / kT times the integral of <P_xy(0) P_xy(t)>.
#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "lockstep/errors.hpp"
#include "measure/green_kubo.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

/// A barostat that moves the axes apart relaxes the differences between their stresses.
bool keeps_shape(const Stage& stage, int dimension) {
  const std::array<u32, 6> partners = stage.pressure_target().partners;
  return partners[0] == partners[1] && (dimension == 2 || partners[0] == partners[2]);
}

/// Returns the independent shear stresses that the table has. A fluid has five equivalent ones, or
/// two in two dimensions.
std::vector<std::vector<double>> shear_stresses(const ThermoTable& table,
                                                std::span<const u64> rows) {
  std::vector<std::vector<double>> stresses;
  for (const char* name : {"pxy", "pxz", "pyz"}) {
    if (table.find(name) != nullptr) stresses.push_back(table.values(name, rows));
    if (table.dimension == 2) break;
  }
  if (stresses.empty()) {
    throw InputError(
        fmt::format("'{}' has no shear stress. Run with output.thermo: {{every: 5, columns: [pxy, "
                    "pxz, pyz, pxx, pyy, pzz]}}",
                    table.name));
  }
  if (table.find("pxx") == nullptr || table.find("pyy") == nullptr ||
      !std::ranges::all_of(stages_between(table.timeline, rows),
                           [&](const Stage& stage) { return keeps_shape(stage, table.dimension); }))
    return stresses;
  const std::vector<double> x = table.values("pxx", rows);
  const std::vector<double> y = table.values("pyy", rows);
  std::vector<double> difference(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) difference[row] = (x[row] - y[row]) / 2;
  if (table.dimension == 2) stresses.push_back(difference);
  if (table.dimension == 2 || table.find("pzz") == nullptr) return stresses;
  std::vector<double> z = table.values("pzz", rows);
  for (std::size_t row = 0; row < rows.size(); ++row)
    z[row] = (x[row] + y[row] - 2 * z[row]) / (2 * std::numbers::sqrt3);
  stresses.insert(stresses.end(), {difference, z});
  return stresses;
}

}  // namespace

Result viscosity(const ThermoTable& table, const Settings& settings) {
  const std::vector<u64> rows = choose_frames(table.timeline, settings.frames);
  const std::vector<std::vector<double>> stresses = shear_stresses(table, rows);
  const UnitSystem& units = table.units;
  const Symbols symbols(units, table.dimension);
  const GreenKubo relation(
      table, settings, rows,
      {.name = "viscosity",
       .letter = "η",
       .unit = is_physical(units) ? (table.dimension == 2 ? "mPa s Å" : "mPa s")
               : units.reduced()  ? "ετ/" + symbols.volume
                                  : "",
       .flux = "stress",
       .flux_unit = symbols.pressure,
       .medium = "a bulk fluid",
       .slow_decay = "the system is solid or the run is too short"});
  const double millipascal_seconds =
      is_physical(units)
          ? units.convert(1, "MPa", Dimension::pressure) * units.convert(1, "ns", Dimension::time)
          : 1;
  return relation.integrate(stresses,
                            relation.volume() / (units.boltzmann * relation.temperature() *
                                                 units.pressure_per_density * millipascal_seconds));
}

}  // namespace lockstep
