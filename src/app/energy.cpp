#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/forces_file.hpp"
#include "cli/terminal.hpp"
#include "engine/time_loop.hpp"
#include "forces/alchemy/alchemy_potential.hpp"
#include "forces/bias/bias_potential.hpp"
#include "lockstep/errors.hpp"
#include "model/stage_start.hpp"
#include "reference/evaluator.hpp"
#include "run/device_choice.hpp"

namespace lockstep {
namespace {

Evaluation evaluate_on(Device& device, const Model& model) {
  TimeLoop simulation(device, model);
  for (const std::string& warning : simulation.stepper().warnings()) warn(warning);
  return simulation.evaluate();
}

/// The model with only the stage that opens its run. If that stage would first minimise or deform,
/// or if there is none, a plain one stands in for it.
Model with_opening_stage(Model model) {
  const bool own = !model.stages.empty() && !model.stages.front().instant();
  Stage stage = own ? model.stages.front() : Stage{.timestep = 1e-3};
  if (!own && !model.stages.empty()) stage.restraint_set = model.stages.front().restraint_set;
  stage.steps = std::max<u64>(stage.steps, 1);
  stage.half_step_kinetic = false;  // A single point has the velocities that it was given.
  model.stages = {stage};
  model.output = {};
  return model;
}

/// The totals of a run's step 0, if they are others than those of the structure as it is given.
/// A stage begins by drawing or imposing velocities and by meeting the constraints, which have a
/// virial of their own.
std::optional<Totals> totals_at_step_zero(Device* device, const Model& given) {
  Model model = with_opening_stage(given);
  const Stage& stage = model.stages.front();
  System begun = model.system;
  begin_stage(begun, model, stage);
  if (begun.atoms == given.system.atoms && stage.group_actions.empty() &&
      begun.molecules().constraints.empty())
    return std::nullopt;
  if (device == nullptr) {
    model.system = std::move(begun);
    return reference::with_constraints(reference::evaluate(model), model, stage);
  }
  TimeLoop simulation(*device, model);
  Observer silent;
  simulation.run(silent, 0);
  return simulation.evaluate().totals;
}

/// The energies stay those of the structure as it is given, to be compared with other programs'.
void take_pressure_from_step_zero(Thermo& thermo, Device* device, const Model& model) {
  try {
    const std::optional<Totals> totals = totals_at_step_zero(device, model);
    if (!totals) return;
    const Thermo row = Thermometer(model).read(*totals, {}, 0, 0);
    thermo.pressure = row.pressure;
    thermo.virial = row.virial;
    if (!model.stages.empty() && !model.stages.front().instant() &&
        (model.stages.front().initial_temperature || model.system.at_rest()))
      thermo.kinetic = row.kinetic;
  } catch (const InstabilityError& error) {
    warn(fmt::format("there is no pressure, since a run could not start: {}", error.what()));
    thermo.virial = NAN;
    thermo.pressure.fill({NAN, NAN, NAN});
  }
}

/// Reads the deck as one window, whose entry gives the slopes of all.
Deck read_window(Options options, DeckContext context) {
  context.window = 0;
  if (options.window) {
    if (parse_deck_text(read_deck_text(options.deck), options.deck, options.overrides)
            .find("alchemy") == nullptr)
      throw InputError("--window is for a deck that has alchemy");
    options.overrides.push_back(fmt::format("alchemy.window={}", *options.window));
  }
  Deck deck = options.read_deck(context);
  for (ForceEntry& entry : deck.model.force_field.entries) {
    if (entry.as<AlchemyPotential>() == nullptr) continue;
    auto copy = std::make_shared<AlchemyPotential>(*entry.as<AlchemyPotential>());
    copy->every_slope = true;
    entry.potential = copy;
  }
  return deck;
}

Json windows_of(const AlchemyPotential& entry, std::span<const double> quantities,
                double potential) {
  const std::size_t slopes = lambda_names.size(), count = entry.windows.size();
  Json windows = Json::array();
  for (std::size_t k = 0; k < count; ++k) {
    Json window = {{"potential", potential + quantities[slopes + k]}};
    for (std::size_t n = 0; n < slopes; ++n) {
      window["lambda"][lambda_names[n]] = entry.windows[k][n];
      window["dU"][lambda_names[n]] = quantities[slopes + count + slopes * k + n];
    }
    windows.push_back(window);
  }
  return windows;
}

void add_free_energy_fields(Json& document, const ForceField& force_field, const Totals& totals) {
  for (std::size_t index = 0; index < force_field.entries.size(); ++index) {
    const ForceEntry& entry = force_field.entries[index];
    const std::span<const double> quantities = force_field.quantities_of(index, totals.quantities);
    if (const auto* bias = entry.as<BiasPotential>(); bias != nullptr && entry.acts_in(0)) {
      for (std::size_t n = 0; n < bias->variables->size(); ++n)
        document["variables"][(*bias->variables)[n].name] = quantities[n];
    }
    if (const auto* alchemy = entry.as<AlchemyPotential>()) {
      document["window"] = alchemy->window;
      document["windows"] = windows_of(*alchemy, quantities, document["potential"]);
    }
  }
}

void print_free_energy_fields(const Json& document) {
  const Json variables = document.value("variables", Json::object());
  for (const auto& variable : variables.items())
    fmt::print("{:<12} {:>18.10g}\n", variable.key(), variable.value().get<double>());
  if (!document.contains("windows")) return;
  fmt::print("\n{:<6} {:>18} {:>14} {:>14} {:>14}\n", "window", "potential", "dU coul", "dU vdw",
             "dU bonded");
  for (std::size_t k = 0; k < document["windows"].size(); ++k) {
    const Json& window = document["windows"][k];
    const auto slope = [&](const char* name) { return window["dU"][name].get<double>(); };
    fmt::print("{:<6} {:>18.10g} {:>14.7g} {:>14.7g} {:>14.7g}\n", k,
               window["potential"].get<double>(), slope("coul"), slope("vdw"), slope("bonded"));
  }
}

/// Entries with no name of their own add up under their type's.
Json terms_of(const Model& model, const Totals& totals, const Thermo& thermo) {
  const ForceField acting = model.force_field.in_stage(0);
  Json terms = Json::object();
  const auto add = [&](const std::string& name, double energy) {
    terms[name] = terms.value(name, 0.0) + energy;
  };
  for (std::size_t i = 0; i < model.force_field.entries.size(); ++i) {
    const ForceEntry& entry = model.force_field.entries[i];
    if (entry.acts_in(0)) add(entry.name, totals.energies[i]);
  }
  if (acting.tail(model.system.species_counts(), 1)) add("tail", thermo.tail);
  if (model.system.molecules().restrained() || model.fixed_references)
    add("restraint", thermo.restraints);
  if (!model.walls.empty()) add("walls", thermo.walls);
  return terms;
}

}  // namespace

void energy_command(const Options& options, Json& document) {
  const bool by_reference = options.backend == "reference";
  const Deck deck = read_window(
      options, by_reference ? DeckContext{} : context_for_device(options.device_request()));
  const Model& model = deck.model;
  if (!options.forces.empty()) require_forces_file(options, deck);
  Console console({}, options.json);
  const std::unique_ptr<Device> device =
      by_reference ? nullptr : open_tested_device(options.device_request(), console);
  const Evaluation result = device ? evaluate_on(*device, model) : reference::evaluate(model);
  Thermo thermo = Thermometer(model).read(result.totals, {}, 0, 0);
  take_pressure_from_step_zero(thermo, device.get(), model);
  if (!options.forces.empty()) write_forces(options.forces, result.atoms.forces);

  const auto& [x, y, z] = thermo.pressure;
  const double pressure = thermo.mean_pressure();
  document = {{"atoms", model.system.atoms.size()},
              {"potential", thermo.potential},
              {"virial", thermo.virial},
              {"terms", terms_of(model, result.totals, thermo)},
              {"kinetic", thermo.kinetic},
              {"volume", thermo.volume},
              {"pressure", pressure},
              {"pressure_tensor", {{x.x, x.y, x.z}, {y.x, y.y, y.z}, {z.x, z.y, z.z}}},
              {"units", model.units.name},
              {"backend", device ? name_of(device->info().backend) : "reference"}};
  add_free_energy_fields(document, model.force_field, result.totals);
  if (options.json) return;

  const auto print = [](std::string_view name, double value, std::string_view unit) {
    fmt::print("{:<12} {:>18.10g} {}\n", name, value, unit);
  };
  fmt::print("{:<12} {:>18}\n", "atoms", model.system.atoms.size());
  print("potential", thermo.potential, model.units.energy);
  for (const auto& term : document["terms"].items())
    print("  " + term.key(), term.value(), model.units.energy);
  print("kinetic", thermo.kinetic, model.units.energy);
  print("virial", thermo.virial, model.units.energy);
  print("pressure", pressure, model.units.pressure);
  print_free_energy_fields(document);
}

}  // namespace lockstep
