#include "deck/model_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cpu/language.hpp"
#include "deck/molecules/molecule_parts.hpp"
#include "deck/stages/stage_parts.hpp"
#include "model/vibration.hpp"

namespace lockstep {

namespace {

/// The limit is the one that GROMACS's grompp has.
void check_timestep(const Model& model, const Stage& stage, const Node& deck,
                    const Freedom& freedom, Problems& problems) {
  constexpr double least_steps_in_period = 5;
  const std::optional<Vibration> bond =
      stage.steps > 0 ? fastest_bond(model, stage, freedom) : std::nullopt;
  if (!bond || bond->period >= least_steps_in_period * stage.timestep) return;
  const System& system = model.system;
  const std::vector<AtomLabel>& labels = system.molecules().labels;
  const auto is_hydrogen = [&](u32 id) { return id < labels.size() && labels[id].element == 1; };
  const char* remedy =
      std::ranges::any_of(bond->atoms, is_hydrogen) ? "set constraints: h-bonds"
      : deck["system"].find("hydrogen_mass") != nullptr
          ? "a smaller system.hydrogen_mass, which leaves these atoms more of their mass"
          : "list the bond's two species in 'constraints'";
  const Node& node = deck["run"].children[stage.index];
  const Node* timestep = node.find("timestep");
  problems.object(timestep != nullptr ? timestep->where : node.where,
                  fmt::format("the timestep {:g} is too long for the bond of atoms {} and {}, "
                              "whose period is {:.3g}. Use a timestep of at most {:.3g}, or {}",
                              stage.timestep, system.number_of(bond->atoms[0]),
                              system.number_of(bond->atoms[1]), bond->period,
                              0.995 * bond->period / least_steps_in_period, remedy));
}

/// A constraint group's degrees of freedom cannot be shared out among its atoms by counting.
void require_whole_constraint_groups(const Model& model, const Stage& stage, u32 group,
                                     const Location& where, const Freedom& freedom,
                                     Problems& problems) {
  if (!freedom.cuts_a_constraint(stage, group)) return;
  problems.object(
      where,
      fmt::format(
          "the group '{}' has no temperature of its own, since constraints tie its atoms to "
          "others. Choose a group that holds whole constraint groups, for example by 'residues'",
          model.groups[group]));
}

/// The usual limit of a force is there to stop a run that has blown up. It is lifted where such a
/// force would move the heaviest atom by under a tenth of the unit of length in a step. A stage
/// that takes no steps keeps the limit of the one before it.
void choose_force_limits(Model& model) {
  double mass = 0;
  for (const Atom& atom : model.system.atoms) mass = std::max<double>(mass, atom.mass);
  const double acceleration =
      FORCE_LIMIT * model.units.force_quantum / (mass * model.units.energy_per_mv2);
  bool wide = false;
  for (Stage& stage : model.stages) {
    if (stage.steps > 0)
      wide = stage.adapts() || acceleration * stage.timestep * stage.timestep / 2 < 0.1;
    stage.wide_forces = wide;
  }
}

}  // namespace

void fit_protocol(Model& model, const Node& deck, Problems& problems) {
  choose_force_limits(model);
  const Freedom freedom(model.system, model.walls);
  for (Stage& stage : model.stages) {
    const Node& node = deck["run"].children[stage.index];
    problems.attempt(node.where, [&] { fit_stage(stage, node, model, freedom); });
    check_timestep(model, stage, deck, freedom, problems);
    for (std::size_t n = 0; n < stage.thermostats.size(); ++n)
      require_whole_constraint_groups(model, stage, stage.thermostats[n].group,
                                      items_of(node, "thermostat")[n].where, freedom, problems);
  }
  const Boundary& boundary = model.system.boundary;
  for (const Node& entry : deck["forces"].children) {
    const Node* tail = entry.find("tail_correction");
    if (tail == nullptr || !tail->is_true()) continue;
    if (boundary.flat) {
      problems.add(tail->where, "the tail correction is for three dimensions");
    } else if (boundary.open != std::array<bool, 3>{}) {
      problems.warn(tail->where,
                    "the tail correction is that of a uniform fluid, and this one has a surface");
    }
  }
}

void fit_molecules(Model& model, const Node& deck, Problems& problems) {
  if (is_vacuum(deck)) model.performance.neighbor_list = false;
  const std::vector<std::string> columns = model.output.thermo.value_or(ThermoOutput{}).columns;
  for (u32 group = 1; group < model.groups.size(); ++group) {
    if (std::ranges::count(columns, "temperature_" + model.groups[group]) == 0) continue;
    const Freedom freedom(model.system, model.walls);
    for (const Stage& stage : model.stages) {
      if (stage.steps > 0)
        require_whole_constraint_groups(model, stage, group, deck["output"].key_where, freedom,
                                        problems);
    }
  }
  const auto along_some_axes = [](const BondedTerm& term) {
    if (term.kind == BondedTerm::Kind::flat_bottom) return term.values[2] != all_axes;
    return term.kind == BondedTerm::Kind::restraint &&
           (term.values[0] != term.values[1] || term.values[0] != term.values[2]);
  };
  if (model.system.box.turned() &&
      std::ranges::any_of(model.system.molecules().terms, along_some_axes))
    problems.object(deck["system"].key_where,
                    "restraints that differ between the axes need a box with a along x and b in "
                    "the xy plane. Turn the structure first");
  const auto& trajectory = model.output.trajectory;
  if (trajectory && trajectory->stress &&
      (model.force_field.has_mesh() || model.system.molecules().rigid()))
    problems.add(deck["output"].key_where,
                 "each atom's stress is not available with PME, constraints or virtual sites");
}

void check_heat_flux(const Model& model, const Node& deck, Problems& problems) {
  if (!model.measures_heat_flux()) return;
  const auto refuse = [&](const std::string& obstacle) {
    problems.add(deck["output"].key_where,
                 fmt::format("the heat flux is not available with {}. For a conductivity, put a "
                             "hot and a cold thermostat on regions",
                             obstacle));
  };
  const auto restrains = [](const Stage& stage) {
    return stage.has(GroupAction::Kind::position_restraint);
  };
  if (model.force_field.has_mesh()) return refuse("PME");
  if (model.system.molecules().rigid()) return refuse("constraints or virtual sites");
  if (model.system.molecules().restrained() || std::ranges::any_of(model.stages, restrains))
    return refuse("restraints");
  for (const ForceEntry& entry : model.force_field.entries) {
    if (!entry.potential->has_heat_flux()) return refuse(fmt::format("the term '{}'", entry.name));
  }
}

void warn_of_rest(const Model& model, const Node& deck, Problems& problems) {
  if (model.first_step > 0 || !model.system.at_rest()) return;
  for (const Stage& stage : model.stages) {
    if (stage.initial_temperature) return;
    if (stage.steps == 0) continue;
    if (stage.has(&Thermostat::scales_velocities)) {
      problems.warn(
          deck["run"].children[stage.index]["thermostat"].key_where,
          "the atoms begin at rest, and this thermostat only scales their velocities. "
          "So they get some at its temperature, unless you draw others with 'velocities'");
    }
    return;
  }
}

// A cutoff of 0.9 or 1.2 is usual in nanometres, and reaches no neighbour in ångströms.
void warn_of_short_cutoff(const Model& model, const Node& deck, Problems& problems) {
  const double cutoff = model.force_field.longest_cutoff();
  if (model.units.reduced() || cutoff == 0 || cutoff > 1.5) return;
  problems.warn(deck["forces"].key_where,
                fmt::format("the longest cutoff is only {0:g} {1}. If you mean nanometres, write "
                            "'{0:g} nm'",
                            cutoff, model.units.length));
}

void warn_about_box(const Model& model, const Location& where, Problems& problems) {
  const Box& box = model.system.box;
  const auto& [a, b, c] = box.vectors();
  const double edge = std::max({norm(a), norm(b), norm(c)});
  if (edge > model.units.accurate_box) {
    problems.warn(where, fmt::format("the box is {:.0f} {} long. Forces see positions to 2^-32 of "
                                     "that, so beyond {} they are less accurate than usual",
                                     edge, model.units.length, model.units.accurate_box));
  }
}

}  // namespace lockstep
