#include <fmt/core.h>

#include <algorithm>

#include "io/deck/sections.hpp"

namespace lockstep {
namespace {

void read_stage(Stage& stage, const Node& node, const Node*& timestep) {
  if (const Node* own = node.find("timestep")) timestep = own;
  const Node* steps = node.find("steps");
  const Node* time = node.find("time");
  if ((steps == nullptr) == (time == nullptr))
    throw InputError("a stage needs either 'steps' or 'time', and not both");
  if (timestep == nullptr) throw InputError("the first stage needs a 'timestep'");
  stage.timestep = timestep->number;
  stage.steps = steps != nullptr ? steps->integer : steps_in(time->number, stage.timestep);
  if (time != nullptr && time->number > 0 && stage.steps == 0) {
    throw LocatedError(time->where, fmt::format("the time {} is less than half of the timestep, {}",
                                                time->text, timestep->text));
  }
  if (const Node* velocities = node.find("velocities"))
    stage.initial_temperature = (*velocities)["temperature"].number;
  if (const Node* thermostat = node.find("thermostat")) {
    stage.thermostat = Langevin{(*thermostat)["temperature"].number, (*thermostat)["tau"].number};
  }
}

}  // namespace

std::vector<Stage> read_stages(const Node& section, Problems& problems) {
  std::vector<Stage> stages;
  const Node* timestep = nullptr;
  u64 total = 0;
  for (const Node& node : section.children) {
    const Node* name = node.find("name");
    Stage stage{.name = name != nullptr ? name->text : std::to_string(stages.size()),
                .index = stages.size(),
                .first_step = total};
    if (name != nullptr && std::ranges::count(stages, stage.name, &Stage::name) > 0) {
      problems.add(name->where, fmt::format("two stages have the name '{}'", stage.name));
    }
    problems.attempt(node.where, [&] {
      read_stage(stage, node, timestep);
      total = std::min(total, most_steps) + stage.steps;
      if (total > most_steps) throw InputError("the stages add up to more than 2^53 steps");
    });
    stages.push_back(stage);
  }
  return stages;
}

}  // namespace lockstep
