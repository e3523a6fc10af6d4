#include "deck/outline.hpp"

#include <algorithm>

#include "deck/forces/forces_section.hpp"
#include "deck/release.hpp"
#include "deck/stages/stage_wire.hpp"
#include "deck/validate.hpp"
#include "forces/alchemy/alchemy_potential.hpp"
#include "forces/bias/bias_potential.hpp"
#include "forces/bonded/bonded_potential.hpp"
#include "forces/switching/switch_potential.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

namespace {

/// Returns false if the entry's potential is of another kind, or does not travel.
template <class Kind>
bool carry_potential(Wire& wire, ForceEntry& entry) {
  const Kind* given = entry.as<Kind>();
  bool travels = given != nullptr;
  if constexpr (std::is_same_v<Kind, PairPotential>)
    travels = travels && std::ranges::count(topology_pair_styles(), given->style) > 0;
  wire(travels);
  if (!travels) return false;
  auto potential = given != nullptr && !std::is_same_v<Kind, BondedPotential>
                       ? std::make_shared<Kind>(*given)
                       : std::make_shared<Kind>();
  wire(*potential);
  entry.potential = std::move(potential);
  return true;
}

template <class... Kinds>
void carry_any_potential(Wire& wire, ForceEntry& entry) {
  if (!(carry_potential<Kinds>(wire, entry) || ...) && !entry.source)
    throw std::logic_error("a potential that no rank can read from the deck must travel");
}

}  // namespace

/// Potentials that are made from the atoms or the topology must be listed here. The others arrive
/// as null, and each rank reads them.
inline void carry(Wire& wire, ForceEntry& entry) {
  auto& [name, potential, stages, source] = entry;
  wire(name, stages, source);
  carry_any_potential<PairPotential, CoulombPotential, BondedPotential, AlchemyPotential,
                      BiasPotential, SwitchPotential>(wire, entry);
}
LOCKSTEP_CARRY(ForceField, entries)

inline void carry(Wire& wire, UnitSystem& units) {
  std::string name(units.name);
  wire(name);
  units = unit_system(name);
}
LOCKSTEP_CARRY(Model, units, seed, system, force_field, stages, output, performance, first_step,
               groups, walls, replica_index, fixed_references, outlined)

namespace {

void carry_outline(Wire& wire, Deck& deck) {
  Model& model = deck.model;
  bool molecular = model.system.topology != nullptr;
  wire(model, molecular, deck.as_run, deck.size, deck.files_hash);
  if (molecular) model.system.topology = std::make_shared<Topology>();
}

void read_other_potentials(Deck& deck) {
  Model& model = deck.model;
  Node node = parse_deck_text(deck.as_run, "the deck", {});
  validate_deck(node);
  Problems problems(is_first_release_run(deck.as_run));
  const ForcesSection forces(node, {}, problems);
  problems.throw_if_any();
  if (forces.files_hash() != deck.files_hash)
    throw InputError("the files of the potentials are not those that the first rank has read");
  for (ForceEntry& entry : model.force_field.entries) {
    if (!entry.potential)
      entry.potential = forces.read_again(entry.source.value(), model, problems);
  }
}

}  // namespace

std::vector<std::byte> outline_of(const Deck& deck) {
  const Model& whole = deck.model;
  Deck outline = {
      .model = {whole.units, whole.seed, whole.system.without_atoms(), whole.force_field,
                whole.stages, whole.output, whole.performance, whole.first_step, whole.groups,
                whole.walls, whole.replica_index, whole.fixed_references, whole.census()},
      .as_run = deck.as_run,
      .size = deck.size,
      .files_hash = deck.files_hash};
  Wire wire;
  carry_outline(wire, outline);
  return std::move(wire).message();
}

Deck deck_from_outline(std::vector<std::byte> outline) {
  Deck deck = {.model = {.system = {Box::orthogonal({1, 1, 1})}}};
  Wire wire(std::move(outline));
  carry_outline(wire, deck);
  read_other_potentials(deck);
  return deck;
}

}  // namespace lockstep
