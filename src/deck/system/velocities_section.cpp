#include "deck/system/velocities_section.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "deck/stages/stage_parts.hpp"
#include "deck/system/system_parts.hpp"
#include "model/velocities.hpp"

namespace lockstep {
namespace {

/// Returns the velocity that the deck wants for a centre of this mass.
Vec3 wanted_velocity(const Node& motion, double mass, const UnitSystem& units) {
  if (const Node* velocity = motion.find("velocity")) {
    refuse_keys(motion, {"energy", "direction"}, "'velocity'");
    return vector_of(*velocity);
  }
  if (motion.find("energy") == nullptr || motion.find("direction") == nullptr)
    throw LocatedError(motion.where, "give either 'velocity', or both 'energy' and 'direction'");
  return std::sqrt(2 * motion["energy"].number / (mass * units.energy_per_mv2)) *
         direction_of(motion["direction"]);
}

/// Refuses a velocity that the run would discard before its first step.
void require_lasting(const Model& model, const std::vector<u32>& ids, Vec3 velocity,
                     const Node& motion) {
  if (model.system.boundary.flat && velocity.z != 0)
    throw LocatedError(motion.where, "in two dimensions nothing moves along z");
  const Freedom freedom(model.system, model.walls);
  for (const Stage& stage : model.stages) {
    u32 frozen = 0;
    for (const u32 id : ids) frozen |= freedom.frozen_axes(stage, model.system.groups_of(id));
    bool held = false;
    for (std::size_t axis = 0; axis < 3; ++axis)
      held = held || ((frozen >> axis & 1) != 0 && velocity[axis] != 0 && !stage.minimization);
    if (stage.initial_temperature || held)
      throw LocatedError(
          motion.key_where,
          fmt::format("the stage '{}' {}, so the velocity of '{}' would be lost", stage.name,
                      held ? "has 'freeze' or 'move' for these atoms" : "draws new velocities",
                      motion.key));
    if (!stage.instant()) return;
  }
}

void move_group(Model& model, const std::vector<u32>& ids, const Node& motion) {
  System& system = model.system;
  double mass = 0;
  Vec3 momentum;
  for (const u32 id : ids) {
    mass += system.atoms[id].mass;
    momentum += system.atoms[id].mass * system.velocity_of(system.atoms[id]);
  }
  if (mass == 0) throw LocatedError(motion.key_where, "this group has no mass");
  const Vec3 velocity = wanted_velocity(motion, mass, model.units);
  require_lasting(model, ids, velocity, motion);
  for (const u32 id : ids) {
    Atom& atom = system.atoms[id];
    if (atom.mass > 0)
      system.set_velocity(atom, system.velocity_of(atom) - momentum / mass + velocity);
  }
}

}  // namespace

bool moves_groups(const Node& section) {
  return setting_of(section, "velocities", "groups") != nullptr;
}

void set_starting_velocities(Model& model, const Node& velocities) {
  const Node* groups = velocities.find("groups");
  if (const Node* temperature = velocities.find("temperature")) {
    const auto moving = std::ranges::find(model.stages, false, &Stage::instant);
    draw_velocities(model.system, model, moving != model.stages.end() ? *moving : Stage{},
                    temperature->number);
  } else if (groups == nullptr) {
    throw LocatedError(velocities.where,
                       "system.velocities needs the key 'temperature' or 'groups'");
  }
  if (groups == nullptr) return;
  std::vector<const Node*> mover_of(model.system.atoms.size());
  for (const Node& motion : groups->children) {
    const Node name = {.where = motion.key_where, .text = motion.key};
    const std::vector<u32> ids = model.system.ids_in(group_index(model.groups, &name));
    for (const u32 id : ids) {
      if (mover_of[id] != nullptr)
        throw LocatedError(
            motion.key_where,
            fmt::format("the groups '{}' and '{}' share atoms, which cannot have two velocities",
                        mover_of[id]->key, motion.key));
      mover_of[id] = &motion;
    }
    move_group(model, ids, motion);
  }
}

}  // namespace lockstep
