#include "app/stage_text.hpp"

#include <fmt/ranges.h>

namespace lockstep {
namespace {

std::string text_of(const Setpoint& value) {
  return value.from == value.to ? fmt::format("at {:g}", value.from)
                                : fmt::format("from {:g} to {:g}", value.from, value.to);
}

std::string ensemble_of(const Stage& stage, const Model& model) {
  const std::string unit = model.units.reduced() ? "" : fmt::format(" {}", model.units.time);
  std::string text = stage.thermostats.empty()
                         ? (stage.barostat ? "no thermostat" : "NVE, since it has no thermostat")
                     : stage.barostat ? "NPT"
                                      : "NVT";
  for (const Thermostat& thermostat : stage.thermostats) {
    text += fmt::format(", {} {} with tau {:g}{}{}", thermostat.style->title,
                        text_of(thermostat.temperature), thermostat.tau, unit,
                        thermostat.group > 0 ? " on " + model.groups[thermostat.group] : "");
    if (thermostat.region) text += " in a region";
    if (thermostat.axes != all_axes) text += " along some axes";
  }
  if (stage.barostat) text += fmt::format(", c-rescale with tau {:g}{}", stage.barostat->tau, unit);
  return text;
}

}  // namespace

std::string describe(const Stage& stage, const Model& model) {
  std::vector<std::string> parts;
  if (stage.deformation.jumps()) parts.emplace_back("deformed at once");
  if (stage.band) {
    parts.push_back(fmt::format("a nudged elastic band of {} images", stage.band->images));
  } else if (stage.minimization) {
    parts.push_back(fmt::format("minimising{} to a force of {:g}",
                                stage.changes_box() ? " atoms and box" : "",
                                stage.minimization->force_tolerance));
  } else if (!stage.instant()) {
    parts.push_back(fmt::format(
        "{} steps of {}{:g} {}, {}", stage.steps, stage.adapts() ? "up to " : "",
        model.stages.at(stage.index).timestep, model.units.time, ensemble_of(stage, model)));
  }
  if (stage.deformation.flows()) parts.emplace_back("at a strain rate");
  for (const GroupAction& action : stage.group_actions) {
    const char* verb = action.kind == GroupAction::Kind::external_force       ? "pulled"
                       : action.kind == GroupAction::Kind::position_restraint ? "restrained"
                       : action.value == Vec3{}                               ? "frozen"
                                                                              : "moved";
    parts.push_back(fmt::format("{} {}", model.groups[action.group], verb));
  }
  if (stage.indenter) parts.emplace_back("with an indenter");
  if (stage.swaps)
    parts.push_back(
        fmt::format("{} swaps tried every {} steps", stage.swaps->attempts, stage.swaps->every));
  for (const u32 group : stage.drift_removal.groups)
    parts.push_back(fmt::format("drift of {} removed", model.groups[group]));
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace lockstep
