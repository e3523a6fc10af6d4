#include "deck/free_energy/free_energy.hpp"

#include <fmt/ranges.h>

#include "deck/free_energy/alchemy_section.hpp"
#include "deck/free_energy/bias_section.hpp"
#include "deck/free_energy/variables_section.hpp"
#include "deck/stages/stage_parts.hpp"
#include "forces/switching/switch_potential.hpp"
#include "schema/rules.hpp"
#include "schema/values.hpp"

namespace lockstep {
namespace {

void store_spring_sites(System& system) {
  std::vector<std::array<i64, 3>> sites(system.atoms.size());
  for (std::size_t id = 0; id < sites.size(); ++id) {
    const FixedPosition& position = system.atoms[id].position;
    for (std::size_t axis = 0; axis < 3; ++axis)
      sites[id][axis] =
          position.image[axis] * (i64{1} << 32) + static_cast<i64>(position.fraction[axis] >> 32);
  }
  system.extended.set(spring_sites, sites);
}

/// `saved` is the state that a resumed run goes on from.
void add_switch(Model& model, const Stage& stage, const Node& node, const System* saved) {
  const Node* springs = node.find("frenkel_ladd");
  const Node* keys = springs != nullptr ? springs : node.find("reversible_scaling");
  if (keys == nullptr) return;
  const std::string source = fmt::format("'{}'", keys->key);
  refuse_keys(node,
              {"barostat", "deform", "minimize", "bias", "freeze", "move", "pull", "restrain"},
              source);
  if (springs != nullptr) refuse_keys(node, {"reversible_scaling"}, source);
  const std::vector<Thermostat>& baths = stage.thermostats;
  if (baths.size() != 1 || !baths[0].acts_on_all() ||
      baths[0].temperature.from != baths[0].temperature.to || baths[0].temperature.from <= 0 ||
      (springs != nullptr && !baths[0].has_friction()))
    throw LocatedError(
        keys->key_where,
        fmt::format("this needs one {}thermostat for all atoms, at a steady temperature above zero",
                    springs != nullptr ? "langevin " : ""));
  if (model.system.molecules().rigid() || model.system.boundary != Boundary{})
    throw LocatedError(
        keys->key_where,
        "this is for a periodic system in three dimensions, with no constraints or virtual sites");
  auto entry = std::make_shared<SwitchPotential>();
  entry->lambda = setpoint_of((*keys)["lambda"]);
  entry->energy_quantum = model.units.energy_quantum;
  if (springs != nullptr) {
    entry->k = (*keys)["k"].number;
    if (saved == nullptr) store_spring_sites(model.system);
    if (saved != nullptr && saved->extended.count(spring_sites) == 0)
      throw LocatedError(keys->key_where,
                         "the springs' sites are the starting positions, which this run has not "
                         "kept. Start a new run");
  }
  model.force_field.entries.push_back({keys->key, std::move(entry), {stage.index}});
}

}  // namespace

std::vector<Key> free_energy_stage_keys() {
  using namespace rules;
  return {{"bias", bias_rule(), "Up to 64 biases on `variables`"},
          {"frenkel_ladd",
           table({{"k", positive(Dimension::stiffness),
                   "The stiffness of the springs, which tie the atoms to their starting positions",
                   required},
                  {"lambda", ramped(or_zero(positive(Dimension::none, 1e-6, 1))),
                   "The weight of the potential. The springs have the rest", required}}),
           "Switches between the solid and an Einstein crystal"},
          {"reversible_scaling",
           table({{"lambda", ramped(positive(Dimension::none, 1e-3, 1e3)),
                   "The factor on the potential. The run then samples the thermostat's temperature "
                   "over λ",
                   required}}),
           "Scales the potential, which gives the free energy at other temperatures"}};
}

void add_free_energy_entries(Model& model, Node& deck, const StateB& state_b,
                             const std::filesystem::path& folder, const DeckContext& context,
                             Problems& problems) {
  const System* saved = context.earlier ? context.earlier->system : nullptr;
  if (deck.find("alchemy") != nullptr)
    problems.attempt(deck["alchemy"].key_where, [&] { add_alchemy(model, deck, state_b); });
  if (Node* section = deck.find("variables")) {
    problems.attempt(section->key_where, [&] {
      const std::vector<ForceEntry> entries =
          bias_entries(model.stages, model.units, deck,
                       read_variables(*section, model, folder, saved != nullptr, problems),
                       context.walker ? std::optional(context.walker->ladder) : std::nullopt);
      for (const ForceEntry& entry : entries) {
        const BiasPotential& biases = *entry.as<BiasPotential>();
        if (!biases.wells.empty())
          check_biases(biases, deck["run"].children[entry.stages.at(0)], model.system, problems);
      }
      std::ranges::copy(entries, std::back_inserter(model.force_field.entries));
    });
  }
  for (const Stage& stage : model.stages) {
    const Node& node = deck["run"].children[stage.index];
    if (node.find("bias") != nullptr && deck.find("variables") == nullptr)
      problems.add(node["bias"].key_where,
                   "a bias acts on one of the deck's 'variables', and there are none");
    problems.attempt(node.where, [&] { add_switch(model, stage, node, saved); });
  }
}

std::string free_energy_structure(const Model& model, const Node& deck) {
  std::string text = deck.find("variables") != nullptr ? emit_yaml(deck["variables"]) : "";
  for (const ForceEntry& entry : model.force_field.entries) {
    if (entry.as<AlchemyPotential>() != nullptr) {
      Node shared = deck["alchemy"];
      shared.remove("window");
      text += emit_yaml(shared);
    }
    if (const auto* bias = entry.as<BiasPotential>()) text += bias->structure();
    text += fmt::format(" {} {};", entry.name, fmt::join(entry.stages, " "));
  }
  return text;
}

}  // namespace lockstep
