// Green and Kubo: the thermal conductivity is the integral of <J_x(0) J_x(t)>, over V k T^2.
#include <fmt/format.h>

#include "lockstep/errors.hpp"
#include "measure/conductivity_unit.hpp"
#include "measure/green_kubo.hpp"

namespace lockstep {

Result green_kubo_conductivity(const ThermoTable& table, const Settings& settings) {
  const std::vector<u64> rows = choose_frames(table.timeline, settings.frames);
  std::vector<std::vector<double>> fluxes;
  std::vector<std::string> axes;
  for (int axis = 0; axis < table.dimension; ++axis) {
    const std::string suffix = {'_', "xyz"[axis]};
    if (table.find("heat_flux" + suffix) == nullptr) continue;
    axes.push_back(suffix);
    // A system that drifts carries its enthalpy along, which is a steady flux and no conduction.
    std::vector<double>& flux = fluxes.emplace_back(table.values("heat_flux" + suffix, rows));
    const double steady = mean_of(flux);
    for (double& value : flux) value -= steady;
  }
  if (fluxes.empty()) {
    throw InputError(fmt::format(
        "'{}' has no heat flux. Run with output.thermo: {{every: 5, columns: [heat_flux_x, "
        "heat_flux_y, heat_flux_z]}}, or with a hot and a cold thermostat on regions",
        table.name));
  }
  const ConductivityUnit unit(table.units, table.dimension);
  const GreenKubo relation(table, settings, rows,
                           {.name = "conductivity",
                            .letter = "κ",
                            .unit = unit.symbol,
                            .flux = "heat flux",
                            .flux_unit = table.unit_of("heat_flux_x"),
                            .medium = "a bulk system",
                            .slow_decay = "the run is too short",
                            .may_oscillate = true});
  const double temperature = relation.temperature();
  return relation.integrate(
      fluxes,
      unit.per_native / (relation.volume() * table.units.boltzmann * temperature * temperature),
      axes);
}

}  // namespace lockstep
