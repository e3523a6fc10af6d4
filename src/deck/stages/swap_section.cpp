// The Monte Carlo swaps of a stage.
#include <fmt/format.h>

#include <algorithm>

#include "deck/stages/stage_parts.hpp"
#include "deck/system/system_parts.hpp"
#include "schema/rules.hpp"

namespace lockstep {
namespace {

Setpoint swap_temperature(const Stage& stage, const Node& node) {
  if (const Node* own = node.find("temperature")) return setpoint_of(*own);
  const auto differs = [&](const Thermostat& thermostat) {
    return thermostat.temperature != stage.thermostats.front().temperature;
  };
  if (stage.thermostats.empty() || std::ranges::any_of(stage.thermostats, differs))
    throw LocatedError(node.where,
                       "the swaps need a 'temperature', since no thermostat gives the stage one");
  return stage.thermostats.front().temperature;
}

/// By id, true if the topology ties the atom to another or to a place.
std::vector<bool> tied_atoms(const System& system) {
  const Topology& topology = system.molecules();
  std::vector<bool> tied(system.atoms.size());
  const auto tie = [&](const auto& ids) {
    for (const u32 id : ids) tied[id] = true;
  };
  std::ranges::for_each(topology.bonds, tie);
  std::ranges::for_each(topology.exclusions, tie);
  for (const Constraint& constraint : topology.constraints) tie(constraint.atoms);
  for (const BondedTerm& term : topology.terms) tie(term.atoms());
  for (const VirtualSite& site : topology.sites) {
    tie(site.parents);
    tied[site.atom] = true;
  }
  return tied;
}

/// An atom takes its groups along, so one that is held must not leave its place.
void require_free_atoms(const std::vector<u32>& ids, const std::vector<bool>& tied,
                        const Stage& stage, const Model& model, const Location& where) {
  const System& system = model.system;
  u32 held = 0;
  for (const GroupAction& action : stage.group_actions) held |= 1u << action.group;
  for (const Wall& wall : model.walls) held |= wall.group > 0 ? 1u << wall.group : 0;
  for (const u32 id : ids) {
    const u32 holding = system.groups_of(id) & held;
    if (!tied[id] && holding == 0) continue;
    throw LocatedError(
        where,
        fmt::format("atom {} cannot be swapped, since {}. Give the swaps a 'group' without it",
                    system.number_of(id),
                    tied[id]
                        ? "it is part of a molecule or is restrained"
                        : fmt::format("its group '{}' is held, pulled or walled in",
                                      model.groups[static_cast<u32>(std::countr_zero(holding))])));
  }
}

}  // namespace

Rule swap_rule() {
  using namespace rules;
  return table({{"species", list(text(), 2, most_species), "Any two of these may swap", required},
                {"group", text(), "Only its atoms swap. Default: all"},
                {"every", integer(1, 1e9), "It acts on steps that are multiples of this", "100"},
                {"attempts", integer(1, 1e6), "The number of swaps to try each time", "10"},
                {"temperature", ramped(or_zero(positive(Dimension::temperature, 1e-9, 1e9))),
                 "Default: that of the stage's thermostat"}});
}

Swaps read_swaps(const Stage& stage, const Node& node, const Model& model) {
  if (stage.instant()) throw LocatedError(node.key_where, "swaps need a stage that takes steps");
  if (!model.force_field.quantities().empty())
    throw LocatedError(node.key_where, "swaps cannot go with variables, alchemy or switching");
  const System& system = model.system;
  const std::vector<u32> members = system.ids_in(group_index(model.groups, node.find("group")));
  const std::vector<bool> tied = tied_atoms(system);
  std::vector<std::vector<u32>> candidates;
  for (const Node& name : node["species"].children) {
    const auto species = species_index(system.species, name.text, name.where);
    std::vector<u32> ids;
    std::ranges::copy_if(members, std::back_inserter(ids),
                         [&](u32 id) { return system.atoms[id].species == species; });
    if (ids.empty())
      throw LocatedError(name.where, fmt::format("there is no atom of {} to swap", name.text));
    if (std::ranges::count(candidates, ids) > 0)
      throw LocatedError(name.where, fmt::format("{} is listed twice", name.text));
    require_free_atoms(ids, tied, stage, model, node.key_where);
    candidates.push_back(std::move(ids));
  }
  return {std::make_shared<const decltype(candidates)>(std::move(candidates)),
          swap_temperature(stage, node), node["every"].integer,
          static_cast<u32>(node["attempts"].integer)};
}

}  // namespace lockstep
