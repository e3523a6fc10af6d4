#include "dynamics/constraints/constrained_integrator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/constraints.hpp"
#include "state/replica_record.hpp"

namespace lockstep {
namespace {

static_assert(most_constrained_atoms == MOST_CONSTRAINED_ATOMS);

std::string explain_constraints(const FaultScene& scene) {
  return fmt::format(
      "the constraints of atom {} cannot be met, since it or a partner moves too far.\n  {}",
      scene.label(scene.culprit), scene.remedy());
}

/// See ORDINARY_STEP.
bool is_ordinary(const ReplicaDynamics& own) {
  return own.setting.group_count == 1 && own.record.frozen_axes == 0 && own.setting.walls.empty() &&
         !own.setting.sums_heat_and_work && own.stage.group_actions.empty() &&
         std::ranges::all_of(own.stage.thermostats, &Thermostat::acts_on_all);
}

}  // namespace

Program constraint_program(u32 largest_star, bool ordinary) {
  return {"dynamics/constraints/kernels.h",
          {{"LARGEST_STAR", fmt::format("{}u", largest_star)},
           {"ORDINARY_STEP", ordinary ? "true" : "false"}}};
}

ConstrainedIntegrator::ConstrainedIntegrator(DynamicsState& dynamics)
    : ProtocolIntegrator(dynamics),
      fault_(
          state_.faults.declare({"constraints", Fault::Origin::constraints, explain_constraints})) {
  const Topology& topology = *state_.topology.source;
  std::vector<bool> placed(state_.system_atoms);
  for (const VirtualSite& site : topology.sites) placed[site.atom] = true;

  std::vector<kernel::host::ConstraintGroup> records;
  const auto add = [&](const RigidGroup& group) {
    kernel::host::ConstraintGroup& record = records.emplace_back();
    record = {.count = static_cast<u32>(group.atoms.size()), .triangle = group.triangle()};
    std::ranges::fill(record.atoms, group.atoms[0]);
    std::ranges::copy(group.atoms, record.atoms);
    std::ranges::transform(group.lengths, record.lengths2,
                           [](double length) { return static_cast<float>(length * length); });
  };
  NetworkTables networks;
  for (const RigidGroup& group : rigid_groups(topology, state_.system_atoms)) {
    for (const u32 id : group.atoms) placed[id] = true;
    if (group.network()) {
      networks.add(group);
      continue;
    }
    add(group);
    if (!group.triangle())
      largest_star_ = std::max({largest_star_, SMALL_STAR, records.back().count});
  }
  if (!networks.networks.empty()) networks_.emplace(dynamics, networks);
  // Neighbouring items then take one branch.
  std::ranges::stable_sort(records, {}, [](const kernel::host::ConstraintGroup& group) {
    return std::pair(group.triangle, group.count <= SMALL_STAR);
  });
  constrained_count_ = static_cast<u32>(records.size());
  for (u32 id = 0; id < state_.system_atoms; ++id) {
    if (!placed[id]) add({{id}});
  }
  group_count_ = static_cast<u32>(records.size());
  groups_.assign(records);
}

void ConstrainedIntegrator::renew() {
  for (ReplicaDynamics& own : dynamics_.replicas) own.record.constraint_fault = fault_;
  const bool ordinary = std::ranges::all_of(dynamics_.replicas, is_ordinary);
  if (move_ && ordinary == ordinary_) return;
  ordinary_ = ordinary;
  move_.emplace(state_.device, program(ordinary), "move_constrained");
  add_virial_.emplace(state_.device, program(ordinary), "add_constraint_virial");
}

void ConstrainedIntegrator::measure(u32 actions) const {
  ProtocolIntegrator::measure(actions);
  // The starting structure, which has no timestep, need not be on its constraints.
  if (half_step_of(dynamics_.replicas.front().stage) == 0) return;
  for_constrained(add_virial_.value(), tally_.total_count());
  if (networks_) networks_->add_constraint_virial();
}

}  // namespace lockstep
