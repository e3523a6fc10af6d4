#include "model/model.hpp"

namespace lockstep {

bool ThermoOutput::needs_heat_and_work() const {
  return std::ranges::any_of(columns, [](const std::string& name) {
    return name == "conserved" || name == "work" ||
           (name.starts_with("heat") && !is_heat_flux(name));
  });
}

Census Model::census() const {
  if (outlined) return *outlined;
  double mass = 0;
  for (const Atom& atom : system.atoms) mass += atom.mass;
  return {
      atom_count(), mass,        system.species_counts(), Freedom(system, walls), bonded(), rigid(),
      has_sites(),  restrained()};
}

bool Model::measures_heat_flux() const {
  return output.thermo && std::ranges::any_of(output.thermo->columns, is_heat_flux);
}

std::vector<std::string> Model::baths() const {
  std::vector<std::string> names;
  for (const Stage& stage : stages) {
    for (const Thermostat& thermostat : stage.thermostats) {
      if (!thermostat.name.empty() && std::ranges::count(names, thermostat.name) == 0)
        names.push_back(thermostat.name);
    }
  }
  return names;
}

bool Model::draws_random_numbers() const {
  const auto warm = [](const Setpoint& temperature) {
    return temperature.from + temperature.to > 0;
  };
  bool at_rest = system.at_rest();
  for (const Stage& stage : stages) {
    if (stage.initial_temperature.value_or(0) > 0) return true;
    if (stage.steps == 0) continue;
    if (stage.barostat && warm(stage.barostat->temperature)) return true;
    for (const Thermostat& thermostat : stage.thermostats) {
      // A chain has no noise, but atoms at rest get velocities under it.
      if (warm(thermostat.temperature) && (at_rest || thermostat.style->stochastic)) return true;
    }
    at_rest = false;
  }
  return false;
}

bool Model::plain() const {
  const auto steady_langevin = [](const Thermostat& thermostat) {
    return thermostat.has_friction() && thermostat.acts_on_all() &&
           thermostat.temperature.from == thermostat.temperature.to;
  };
  const auto plain_stage = [&](const Stage& stage) {
    return std::ranges::all_of(stage.thermostats, steady_langevin) && stage.group_actions.empty() &&
           stage.drift_removal.groups.empty() && !stage.indenter && !stage.leaves_another_box() &&
           !stage.minimization && !stage.swaps && !stage.half_step_kinetic;
  };
  return groups.size() == 1 && system.boundary == Boundary{} && !rigid() && !restrained() &&
         !fixed_references && std::ranges::all_of(stages, plain_stage) &&
         !(output.thermo && output.thermo->needs_heat_and_work());
}

}  // namespace lockstep
