#include "deck/outline.hpp"

#include <algorithm>

#include "deck/forces/forces_section.hpp"
#include "deck/release.hpp"
#include "deck/validate.hpp"
#include "dynamics/thermostat/styles.hpp"
#include "forces/alchemy/alchemy_potential.hpp"
#include "forces/bias/bias_potential.hpp"
#include "forces/bonded/bonded_potential.hpp"
#include "forces/switching/switch_potential.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

template <class Style>
void carry_style(Wire& wire, const Style*& style, const std::vector<const Style*>& styles) {
  auto number = std::ranges::find(styles, style) - styles.begin();
  wire(number);
  style = styles.at(static_cast<std::size_t>(number));
}

inline void carry(Wire& wire, const ThermostatStyle*& style) {
  carry_style(wire, style, thermostat_styles());
}
LOCKSTEP_CARRY(Thermostat, style, temperature, tau, group, axes, region, name)
LOCKSTEP_CARRY(DriftRemoval, groups, every)
LOCKSTEP_CARRY(Swaps, candidates, temperature, every, attempts)
/// The final structure is for the start of the stage, which is the first rank's work.
inline void carry(Wire& wire, Band& band) {
  auto& [image, images, spring, climbs, final, group, displacement] = band;
  wire(image, images, spring, climbs, group, displacement);
}
LOCKSTEP_CARRY(Stage, name, index, first_step, steps, timestep, adaptive_timestep, wide_forces,
               half_step_kinetic, initial_temperature, stilled_axes, thermostats, barostat,
               deformation, group_actions, restraint_set, restraint_scale, drift_removal, indenter,
               swaps, minimization, band, elastic, exchange_every, thermo_every, trajectory_every)
LOCKSTEP_CARRY(ThermoOutput, every, columns)
LOCKSTEP_CARRY(Output, thermo, trajectory, checkpoint)

// Potentials that are made from the atoms or the topology travel. Each rank reads the others.

inline std::vector<const PairStyle*> topology_pair_styles() {
  return {&lennard_jones_style, &induced_dipole_style};
}
/// Those styles have no table and no expression.
inline void carry(Wire& wire, PairParameters& pair) {
  auto& [values, cutoff, ramp_ends, mixed, table] = pair;
  wire(values, cutoff, ramp_ends, mixed);
}
inline void carry(Wire& wire, PairPotential& potential) {
  auto& [style, truncation, mixing, switch_from, tail_correction, species, pairs, expression] =
      potential;
  carry_style(wire, style, topology_pair_styles());
  std::vector<PairParameters> sets = pairs.sets();
  std::vector<u32> numbers = pairs.numbers();
  wire(truncation, mixing, switch_from, tail_correction, species, sets, numbers);
  pairs = PairMatrix(std::move(sets), std::move(numbers));
}
LOCKSTEP_CARRY(CoulombPotential, method, radius, constant, tolerance, alpha, dielectric, mesh)
/// Its force gets the terms from the first rank's.
inline void carry(Wire& /*wire*/, BondedPotential& /*potential*/) {}
using OneFour = AlchemyPotential::OneFour;
LOCKSTEP_CARRY(OneFour, ids, lennard_jones, products)
LOCKSTEP_CARRY(AlchemyPotential, windows, window, soft_core, atoms, lennard_jones, atoms_by_species,
               coulomb, pairs, terms, quantum, every_slope)
using VariablePoint = CollectiveVariable::Point;
LOCKSTEP_CARRY(VariablePoint, ids, weights)
LOCKSTEP_CARRY(CollectiveVariable, name, kind, points, direction, contact)
LOCKSTEP_CARRY(Metadynamics, axes, height, bias_factor, thermal_energy, every, grid, family)
LOCKSTEP_CARRY(BiasPotential, variables, wells, metadynamics, work_quantum)
LOCKSTEP_CARRY(SwitchPotential, lambda, k, energy_quantum)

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
  static_cast<void>((carry_potential<Kinds>(wire, entry) || ...));
}

}  // namespace

/// A potential that does not travel arrives as null.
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
  Problems problems(is_released_run(deck.as_run));
  const ForcesSection forces(node, {}, problems);
  problems.throw_if_any();
  if (forces.files_hash() != deck.files_hash)
    throw InputError("the files of the potentials are not those that the first rank has read");
  for (ForceEntry& entry : model.force_field.entries) {
    if (!entry.potential) entry.potential = forces.read_again(entry.source, model, problems);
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
