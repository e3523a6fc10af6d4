// Which stages of a replica exchange, and whether they can.
#include <fmt/ranges.h>

#include "core/hash.hpp"
#include "deck/stages/stage_parts.hpp"
#include "forces/coulomb/coulomb_potential.hpp"

namespace lockstep {
namespace {

/// Null if the stage samples one ensemble at one temperature.
const char* obstacle_to_exchange(const Stage& stage, const Model& model) {
  const auto steady = [](const Setpoint& value) { return value.from == value.to; };
  if (stage.thermostats.size() != 1 || !stage.thermostats[0].acts_on_all() ||
      stage.has(&Thermostat::has_chain))
    return "it needs one langevin or bussi thermostat for all atoms";
  if (!steady(stage.thermostats[0].temperature) || stage.thermostats[0].temperature.from <= 0)
    return "it needs a steady temperature above zero";
  if (stage.barostat && stage.barostat->temperature != stage.thermostats[0].temperature)
    return "its barostat has another temperature than its thermostat";
  if (stage.deformation.flows() || stage.moves_indenter() ||
      std::ranges::any_of(stage.group_actions, [](const GroupAction& action) {
        return action.kind != GroupAction::Kind::position_restraint && norm(action.value) > 0;
      }))
    return "it drives the system";
  if (stage.adapts()) return "its timestep adapts";
  if (stage.swaps && stage.swaps->temperature != stage.thermostats[0].temperature)
    return "its swaps have another temperature than its thermostat";
  if (model.force_field.in_stage(stage.index).ramped()) return "a force or a bias changes over it";
  const PressureTarget target = stage.pressure_target();
  for (std::size_t n = 0; n < 6; ++n) {
    const double wanted = n < 3 ? stage.hydrostatic_pressure() : 0;
    if (target.partners[n] != 0 && target.pressure[n] != Setpoint{wanted, wanted})
      return "its barostat needs one steady pressure, and no shear";
  }
  return nullptr;
}

void require_one_mesh(const Model& model, const Location& where) {
  if (std::ranges::none_of(model.stages, &Stage::changes_box)) return;
  for (const ForceEntry& entry : model.force_field.entries) {
    const auto* coulomb = entry.as<CoulombPotential>();
    if (coulomb == nullptr || !coulomb->has_mesh() || coulomb->mesh) continue;
    throw LocatedError(where,
                       fmt::format("runs that exchange or share their hills need one mesh, but "
                                   "their boxes will differ. Give the "
                                   "electrostatics a fixed one, such as mesh: [{}]",
                                   fmt::join(model.force_field.mesh_on(model.system), ", ")));
  }
}

}  // namespace

void read_exchange(const Ladder& ladder, Model& model, Problems& problems) {
  const Node& section = *ladder.section;
  model.replica_index = ladder.replica_index;
  // With the same noise, the replicas would not be independent between swaps.
  model.seed = hash_words(std::array{model.seed, u64{ladder.replica_index.index}});
  require_one_mesh(model, section.key_where);
  const Node* names = section.find("stages");
  for (const Node& name : items_of(section, "stages")) {
    if (std::ranges::count(model.stages, name.text, &Stage::name) == 0)
      throw LocatedError(name.where, fmt::format("no stage has the name '{}'", name.text));
  }
  for (Stage& stage : model.stages) {
    const bool differs =
        ladder.hamiltonian || std::ranges::count(ladder.stages, std::to_string(stage.index)) > 0;
    const bool by_default = ladder.hamiltonian
                                ? stage.steps > 0 && obstacle_to_exchange(stage, model) == nullptr
                                : differs;
    if (names != nullptr ? std::ranges::count(names->children, stage.name, &Node::text) == 0
                         : !by_default)
      continue;
    if (const char* obstacle = differs ? obstacle_to_exchange(stage, model)
                                       : "the sweep does not give it the rungs' temperatures") {
      throw LocatedError(
          section.key_where,
          fmt::format(
              "stage '{}' cannot exchange, since {}. List those that should in exchange.stages",
              stage.name, obstacle));
    }
    stage.exchange_every = section["every"].integer;
    if (stage.steps < stage.exchange_every)
      problems.warn(section["every"].where,
                    fmt::format("stage '{}' has fewer steps than this", stage.name));
  }
  if (!model.stages.empty() && std::ranges::none_of(model.stages, &Stage::exchange_every))
    throw LocatedError(
        section.key_where,
        fmt::format("no stage can exchange. Of the last, that is since {}",
                    model.stages.back().steps > 0 ? obstacle_to_exchange(model.stages.back(), model)
                                                  : "it takes no steps"));
}

void join_walkers(ReplicaIndex walker, Model& model, const Location& where) {
  model.replica_index = walker;
  require_one_mesh(model, where);
}

std::string exchange_comment(const DeckContext& context, const Location& where) {
  std::string comment;
  if (const std::optional<Ladder>& ladder = context.ladder) {
    comment = fmt::format("{}{} of the {} in ladder {}, and exchanges every {} steps",
                          replica_index_title, ladder->replica_index.index, ladder->rungs,
                          ladder->replica_index.ladder, (*ladder->section)["every"].integer);
    for (const Node& name : items_of(*ladder->section, "stages")) comment += ", in " + name.text;
    comment += ".\n";
  }
  if (!context.earlier) return comment;
  const std::string& old = context.earlier->text;
  const bool same = context.ladder ? old.find(comment) != std::string::npos
                                   : old.find(replica_index_title) == std::string::npos;
  if (!same)
    throw LocatedError(where,
                       "cannot resume, since the run would exchange in another way than it has");
  return comment;
}

}  // namespace lockstep
