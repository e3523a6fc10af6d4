#include <fmt/format.h>

#include <algorithm>

#include "deck/molecules/restraints.hpp"
#include "deck/stages/band_section.hpp"
#include "deck/stages/elastic_section.hpp"
#include "deck/stages/stage_parts.hpp"
#include "deck/system/system_parts.hpp"

namespace lockstep {
namespace {

void read_length(Stage& stage, const Node& node, const Node* timestep) {
  const Node* steps = node.find("steps");
  const Node* time = node.find("time");
  if ((steps == nullptr) == (time == nullptr))
    throw InputError(steps == nullptr ? "a stage needs 'steps' or 'time'"
                                      : "a stage needs either 'steps' or 'time', and not both");
  if (timestep == nullptr) throw InputError("the first stage needs a 'timestep'");
  stage.steps = steps != nullptr ? steps->integer : steps_in(time->number, stage.timestep);
  if (time != nullptr && time->number > 0 && stage.steps == 0) {
    throw LocatedError(time->where, fmt::format("the time {} is less than half of the timestep, {}",
                                                time->text, timestep->text));
  }
}

void read_stage(Stage& stage, const Node& node, const Node*& timestep,
                const std::vector<std::string>& groups) {
  if (const Node* own = node.find("timestep")) timestep = own;
  if (timestep != nullptr) stage.timestep = timestep->number;
  if (const Node* minimize = node.find("minimize")) {
    refuse_keys(node, {"steps", "time", "thermostat", "barostat", "move", "remove_drift"},
                "'minimize'");
    read_minimization(stage, *minimize);
  }
  if (node.find("neb") != nullptr) read_band(stage, node, groups);
  if (node.find("elastic") != nullptr) read_elastic(stage, node);
  const Node* deform = node.find("deform");
  if (deform != nullptr) read_deformation(stage, *deform);
  const auto has = [&](const char* key) { return node.find(key) != nullptr; };
  const bool timeless =
      stage.minimization ||
      (deform != nullptr && !stage.deformation.flows() &&
       std::ranges::none_of(std::array{"steps", "time", "thermostat", "barostat"}, has));
  if (!timeless) read_length(stage, node, timestep);
  if (const Node* kinetic = node.find("kinetic_energy"))
    stage.half_step_kinetic = !timeless && kinetic->text == "half-step";
  if (const Node* velocities = node.find("velocities"))
    stage.initial_temperature = (*velocities)["temperature"].number;
  read_thermostats(stage, node, groups);
  read_group_actions(stage, node, groups);
  if (const Node* scale = node.find("restraint_scale")) stage.restraint_scale = setpoint_of(*scale);
  if (timeless && stage.ramps_restraints())
    throw InputError("this stage takes no steps, so its restraints can have no ramp");
  if (const Node* removal = node.find("remove_drift")) read_drift_removal(stage, *removal, groups);
  if (const Node* barostat = node.find("barostat")) read_barostat(stage, *barostat);
}

}  // namespace

std::vector<Stage> read_stages(const Node& deck, Problems& problems) {
  std::vector<std::string> groups;
  if (!problems.attempt(deck.where, [&] { groups = group_names(deck); })) return {};
  std::vector<Stage> stages;
  const Node* timestep = nullptr;
  u64 total = 0;
  for (const Node& node : items_of(deck, "run")) {
    const Node* name = node.find("name");
    Stage stage{.name = name != nullptr ? name->text : std::to_string(stages.size()),
                .index = stages.size(),
                .first_step = total};
    stage.restraint_set = restraint_set_of(deck, stage.index);
    if (name != nullptr && std::ranges::count(stages, stage.name, &Stage::name) > 0) {
      problems.add(name->where, fmt::format("two stages have the name '{}'", stage.name));
    }
    problems.attempt(node.where, [&] {
      read_stage(stage, node, timestep, groups);
      if (const Node* indenter = node.find("indenter")) read_indenter(stage, *indenter, stages);
      if (node.find("swap") != nullptr) stage.swaps.emplace();  // The rest needs the system.
      if (node.find("adapt_timestep") != nullptr)
        stage.adaptive_timestep = read_adaptive_timestep(stage, node);
      total = std::min(total, most_steps) + stage.steps;
      if (total > most_steps) throw InputError("the stages add up to more than 2^53 steps");
    });
    stages.push_back(stage);
  }
  return stages;
}

}  // namespace lockstep
