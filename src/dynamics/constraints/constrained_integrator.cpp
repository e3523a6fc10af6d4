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

/// Returns a record for each star, triangle and free atom, and adds the other groups to `networks`.
std::vector<kernel::host::ConstraintGroup> group_records(const Topology& topology, u32 atoms,
                                                         NetworkTables& networks) {
  std::vector<bool> placed(atoms);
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
  for (const RigidGroup& group : rigid_groups(topology, atoms)) {
    for (const u32 id : group.atoms) placed[id] = true;
    group.network() ? networks.add(group) : add(group);
  }
  for (u32 id = 0; id < atoms; ++id) {
    if (!placed[id]) add({{id}});
  }
  return records;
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
  std::vector<kernel::host::ConstraintGroup> records;
  NetworkTables networks;
  state_.domain.from_first(
      [&] { records = group_records(*state_.topology.source, state_.system_atoms, networks); });
  for (const kernel::host::ConstraintGroup& group : records) {
    if (group.count > 1 && group.triangle == 0)
      largest_star_ = std::max({largest_star_, SMALL_STAR, group.count});
  }
  state_.domain.share([&](Wire& wire) { wire(largest_star_, networks); });
  if (!networks.networks.empty()) networks_.emplace(dynamics, networks);
  const std::vector<u32> starts =
      sort_into_kinds(records, shapes, [](const kernel::host::ConstraintGroup& group) -> u32 {
        if (group.triangle != 0) return triangle;
        return group.count == 1 ? free_atom : group.count <= SMALL_STAR ? small_star : large_star;
      });
  groups_.assign(records, starts);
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
