#include "model/stage_start.hpp"

#include <fmt/format.h>

#include "core/portable_math.hpp"
#include "lockstep/errors.hpp"
#include "model/freedom.hpp"
#include "model/momentum.hpp"
#include "model/reshape.hpp"
#include "model/velocities.hpp"

namespace lockstep {
namespace {

/// The same strain along each periodic axis.
UpperTriangular strain_to_density(const System& system, const Deformation& deformation) {
  double amount = 0;
  for (const Atom& atom : system.atoms)
    amount += deformation.by_mass ? atom.mass * mass_density_unit : 1;
  const std::array<bool, 3>& open = system.boundary.open;
  const auto periodic = static_cast<double>(std::ranges::count(open, false));
  const double factor = portable::pow(amount / deformation.density / system.volume(), 1 / periodic);
  UpperTriangular strain{};
  for (std::size_t axis = 0; axis < 3; ++axis) strain[axis] = open[axis] ? 0 : factor - 1;
  return strain;
}

void deform_at_once(System& system, const Stage& stage) {
  const Deformation& deformation = stage.deformation;
  const UpperTriangular strain =
      deformation.density > 0 ? strain_to_density(system, deformation) : deformation.strain;
  try {
    system.box = system.box.reshaped(vectors_of(strained(upper_of(system.box.aligned()), strain)));
    if (strain[3] != 0 || strain[4] != 0 || strain[5] != 0) flip_tilts(system);
  } catch (const InputError& error) {
    throw InstabilityError(fmt::format("step {}: after the deformation of stage '{}', {}",
                                       stage.first_step, stage.name, error.what()));
  }
}

/// An earlier stage with a shorter cutoff, or a deformation, may have left the box too narrow.
void require_room(const System& system, const Model& model, const Stage& stage) {
  const double cutoff = model.force_field.in_stage(stage.index).longest_cutoff();
  if (model.force_field.fits(cutoff, system.box)) return;
  throw InstabilityError(fmt::format(
      "step {}: {} stage '{}', the box is {:.4g} wide, which is less than twice the cutoff, {:g}.\n"
      "  Use more atoms or a shorter cutoff.",
      stage.first_step, stage.deformation.jumps() ? "after the deformation of" : "at the start of",
      stage.name, system.box.smallest_width(), cutoff));
}

void require_mesh(const System& system, const Model& model, const Stage& stage) {
  try {
    model.force_field.mesh_on(system);
  } catch (const InputError& error) {
    throw InstabilityError(fmt::format("step {}: at the start of stage '{}', {}", stage.first_step,
                                       stage.name, error.what()));
  }
}

void begin_band(System& system, const Band& band, const Model& model) {
  move_to_image(system, band);
  for (std::size_t axis = 0; axis < (system.boundary.flat ? 2u : 3u); ++axis) {
    if (system.boundary.open[axis])
      refit_open_axis(system, axis, model.walls, model.force_field.longest_cutoff(), 0);
  }
}

void impose_velocities(System& system, const GroupAction& action) {
  const Vec3 velocity = system.box.to_engine(action.value);
  for (std::size_t id = 0; id < system.atoms.size(); ++id) {
    if ((system.groups_of(id) >> action.group & 1) == 0) continue;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if ((action.axes >> axis & 1) != 0)
        system.atoms[id].velocity[axis] = portable::to_float(velocity[axis]);
    }
  }
}

/// A chain goes on where the stage before had the same one, but for its temperature.
void carry_chains(ExtendedState& state, const Stage& stage, const std::vector<Thermostat>& before) {
  std::vector<std::array<i64, 3>> chains = state.get(state_keys::chains);
  chains.resize(stage.has(&Thermostat::has_chain) ? stage.thermostats.size() : 0);
  for (std::size_t n = 0; n < chains.size(); ++n) {
    const Thermostat& own = stage.thermostats[n];
    if (n >= before.size() || before[n].style != own.style || before[n].group != own.group ||
        before[n].axes != own.axes || before[n].tau != own.tau)
      chains[n] = {};
  }
  state.set(state_keys::chains, chains);
}

u32 restrained_groups(const Stage& stage) {
  u32 groups = 0;
  for (const GroupAction& action : stage.group_actions)
    groups |= action.kind == GroupAction::Kind::position_restraint ? 1u << action.group : 0;
  return groups;
}

/// An atom keeps its place for as long as stages restrain it, or for good if the topology does.
void place_restraints(System& system, const Model& model, const Stage& stage) {
  if (model.fixed_references) return;
  std::vector<FixedPosition> references = restraint_positions(system.extended);
  const u32 now = restrained_groups(stage);
  if (now == 0 && !system.molecules().restrained()) {
    references.clear();
  } else if (references.empty()) {
    for (const Atom& atom : system.atoms) references.push_back(atom.position);
  } else if (stage.index > 0 && !system.molecules().restrained()) {
    const u32 before = restrained_groups(model.stages[stage.index - 1]);
    for (std::size_t id = 0; id < references.size(); ++id) {
      if ((system.groups_of(id) & now) != 0 && (system.groups_of(id) & before) == 0)
        references[id] = system.atoms[id].position;
    }
  }
  set_restraint_positions(system.extended, references);
}

void obey_constraints(System& system, const Model& model, const Stage& stage) {
  const Mobility mobility = Freedom(system, model.walls).mobility(system, stage);
  try {
    move_onto_constraints(system, mobility);
  } catch (const InputError& error) {
    throw InstabilityError(fmt::format("step {}: {}", stage.first_step, error.what()));
  }
  std::vector<Vec3> velocities(system.atoms.size());
  std::ranges::transform(system.atoms, velocities.begin(),
                         [&](const Atom& atom) { return system.velocity_of(atom); });
  rattle_project(system, mobility, velocities);
  for (const Constraint& one : system.molecules().constraints) {
    for (const u32 id : one.atoms) {
      if (mobility(id) > 0) system.set_velocity(system.atoms[id], velocities[id]);
    }
  }
}

/// A thermostat that only scales velocities would leave a crystal at rest for ever. So if no atom
/// moves, those that such a thermostat acts on get velocities at its temperature.
void wake_atoms(System& system, const Model& model, const Stage& stage) {
  if (!stage.has(&Thermostat::scales_velocities) || !system.at_rest()) return;
  for (const Thermostat& thermostat : stage.thermostats) {
    if (thermostat.has_friction()) continue;
    System drawn = system;
    const Setpoint& temperature = thermostat.temperature;
    draw_velocities(drawn, model, stage,
                    temperature.from > 0
                        ? temperature.from
                        : temperature.at(1 / static_cast<double>(stage.steps + 1)));
    for (std::size_t id = 0; id < system.atoms.size(); ++id) {
      if ((system.groups_of(id) >> thermostat.group & 1) != 0)
        system.atoms[id].velocity = drawn.atoms[id].velocity;
    }
  }
}

}  // namespace

void obey_stage(System& system, const Model& model, const Stage& stage) {
  for (const GroupAction& action : stage.group_actions) {
    if (action.kind == GroupAction::Kind::freeze && !stage.minimization)
      impose_velocities(system, action);
  }
  if (system.molecules().rigid()) obey_constraints(system, model, stage);
}

void begin_stage(System& system, const Model& model, const Stage& stage) {
  ExtendedState& state = system.extended;
  const Deformation& deformation = stage.deformation;
  if (stage.changes_box()) round_edges(system);
  if (state.count(state_keys::first_box) == 0 && stage.leaves_another_box())
    state.set(state_keys::first_box, {upper_of(system.box.aligned())});
  if (state.count(state_keys::unstrained_box) == 0 && (deformation.flows() || deformation.jumps()))
    state.set(state_keys::unstrained_box, {upper_of(system.box.aligned())});
  if (deformation.jumps()) deform_at_once(system, stage);
  if (deformation.jumps() || model.force_field.varies()) require_room(system, model, stage);
  if (stage.changes_box()) round_edges(system);
  const bool referred_to =
      deformation.flows() || (stage.changes_box() && model.force_field.has_mesh());
  state.set(state_keys::stage_box,
            std::vector(referred_to ? 1 : 0, upper_of(system.box.aligned())));
  require_mesh(system, model, stage);

  if (stage.band) begin_band(system, *stage.band, model);
  if (stage.initial_temperature) draw_velocities(system, model, stage, *stage.initial_temperature);
  remove_momentum(system, stage.stilled_axes);
  if (!stage.initial_temperature) wake_atoms(system, model, stage);
  obey_stage(system, model, stage);
  place_restraints(system, model, stage);
  carry_chains(
      state, stage,
      stage.index > 0 ? model.stages[stage.index - 1].thermostats : std::vector<Thermostat>());
  state.set(state_keys::barostat_step, {});
}

}  // namespace lockstep
