#include "model/model.hpp"

namespace lockstep {

bool ThermoOutput::needs_ledger() const {
  return std::ranges::any_of(columns, [](const std::string& name) {
    return name == "conserved" || name == "work" || name.starts_with("heat");
  });
}

bool Model::plain() const {
  const auto steady_langevin = [](const Thermostat& thermostat) {
    return thermostat.kind == Thermostat::Kind::langevin &&
           thermostat.temperature.from == thermostat.temperature.to;
  };
  const auto plain_stage = [&](const Stage& stage) {
    return std::ranges::all_of(stage.thermostats, steady_langevin) && stage.guides.empty() &&
           !stage.changes_box() && !stage.deformation.jumps() && !stage.minimization;
  };
  return groups.size() == 1 && system.boundary == Boundary{} && !system.molecules().rigid() &&
         !system.molecules().restrained() && std::ranges::all_of(stages, plain_stage) &&
         !(output.thermo && output.thermo->needs_ledger());
}

}  // namespace lockstep
