#include "dynamics/fields/fields.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/portable_math.hpp"
#include "dynamics/fields/restraint_records.hpp"

namespace lockstep {
namespace {

static_assert(most_group_actions == MOST_GROUP_ACTIONS);
static_assert(static_cast<u32>(GroupAction::Kind::position_restraint) ==
              kernel::host::GROUP_POSITION_RESTRAINT);
static_assert(static_cast<u32>(Wall::Kind::reflect) == kernel::host::WALL_REFLECT);

kernel::host::GroupAction group_action_for(const GroupAction& action, const Box& box,
                                           double force_quantum) {
  const Vec3 value = action.kind == GroupAction::Kind::external_force
                         ? box.to_engine(action.value) / force_quantum
                         : Vec3{};
  return {static_cast<u32>(action.kind),
          action.group,
          action.axes,
          {portable::to_float(value.x), portable::to_float(value.y), portable::to_float(value.z)}};
}

kernel::host::Wall wall_for(const Wall& wall, const System& system, double force_quantum) {
  const double fraction =
      wall.place / system.box.aligned()[wall.axis][wall.axis] - system.boundary.offset[wall.axis];
  kernel::host::Wall record{.kind = static_cast<u32>(wall.kind),
                            .group = wall.group,
                            .axis = wall.axis,
                            .place = static_cast<u32>(fraction * 0x1p32),
                            .side = static_cast<float>(wall.side),
                            .epsilon = portable::to_float(wall.epsilon / force_quantum),
                            .sigma = portable::to_float(wall.sigma),
                            .cutoff = portable::to_float(wall.cutoff)};
  if (wall.kind != Wall::Kind::reflect)
    record.shift = kernel::host::wall_term(record, record.cutoff).energy;
  return record;
}

/// The ramps give it its centre.
kernel::host::Indenter indenter_for(const Indenter& indenter, double timestep, const Box& box,
                                    double force_quantum) {
  using portable::to_float;
  const Vec3 step = timestep * box.to_engine(indenter.velocity);
  return {.radius = to_float(indenter.radius),
          .k = to_float(indenter.k / force_quantum),
          .step = {to_float(step.x), to_float(step.y), to_float(step.z)}};
}

std::string explain_field(const FaultScene& scene) {
  return fmt::format(
      "atom {} is at or behind a wall, or the force of a wall, a restraint or the indenter on it "
      "is out of range.\n  Try a smaller timestep, or move the wall away.",
      scene.label(scene.culprit));
}

}  // namespace

Fields::Fields(DynamicsState& dynamics)
    : StepPart(dynamics),
      fault_(state_.faults.declare({"field", Fault::Origin::other_force, explain_field})) {}

void Fields::renew() {
  const double quantum = state_.units.force_quantum;
  RestraintRecords restraints;
  has_forces_ = false;
  for (u32 replica = 0; replica < state_.replica_count(); ++replica) {
    auto& [setting, system, stage, record] = dynamics_.replicas[replica];
    record.field_fault = fault_;
    for (const GroupAction& action : stage.group_actions) {
      record.group_actions[record.group_action_count++] =
          group_action_for(action, system.box, quantum);
      has_forces_ |= action.kind == GroupAction::Kind::external_force;
    }
    for (const Wall& wall : setting.walls) {
      record.walls[record.wall_count++] = wall_for(wall, system, quantum);
      has_forces_ |= wall.kind != Wall::Kind::reflect;
    }
    if (stage.indenter) {
      record.indenter = indenter_for(*stage.indenter, stage.timestep, system.box, quantum);
      has_forces_ = true;
    }
    const ReplicaDynamics& own = dynamics_.replicas[replica];
    record.restraining = state_.domain.from_first([&] {
      return restraints.add(own.system, state_.system_atoms, own.stage, u64{replica} * state_.slots,
                            quantum);
    });
    has_forces_ |= record.restraining != kernel::host::RESTRAINS_NOTHING;
  }
  state_.domain.share([&](Wire& wire) { wire(restraints); });
  numbers_.assign(restraints.numbers);
  restraints_.assign(restraints.records);
  flats_.assign(restraints.flats);
}

std::vector<Launch> Fields::launches() const {
  if (!has_forces_) return {};
  const auto add = [this](const kernel::ForcePass& pass) {
    dynamics_.launch(add_, state_.atoms, numbers_, restraints_, flats_, state_.topology.slots_by_id,
                     state_.energies, state_.virials, dynamics_.tally.total_count(), pass);
  };
  return {{.queue = add, .output = Launch::Output::adds}};
}

}  // namespace lockstep
