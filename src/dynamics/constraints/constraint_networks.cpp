#include "dynamics/constraints/constraint_networks.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lockstep {
namespace {

std::string explain_redundancy(const FaultScene& scene) {
  return fmt::format(
      "among the constraints that are joined to atom {}, one follows from the others, or nearly "
      "so.\n"
      "  Take one out, or make a virtual site of an atom that they hold in a line or a plane.",
      scene.label(scene.culprit));
}

/// A thread for each constraint of the widest level, within reason.
u32 group_size_for(const NetworkTables& tables, const Device& device) {
  if (device.info().backend == Backend::cpu) return 1;
  u32 widest = 0;
  for (const kernel::host::NetworkLevel& level : tables.levels)
    widest = std::max(widest, level.constraints.end - level.constraints.first);
  return std::clamp(std::bit_ceil(widest), 32u, 256u);
}

}  // namespace

ConstraintNetworks::ConstraintNetworks(DynamicsState& dynamics, const NetworkTables& tables)
    : dynamics_(dynamics),
      job_{.total_count = dynamics.tally.total_count(),
           .redundancy_fault = dynamics.state.faults.declare(
               {"redundant constraints", Fault::Origin::constraints, explain_redundancy}),
           .atoms = static_cast<u32>(tables.atoms.size()),
           .constraints = static_cast<u32>(tables.constraints.size()),
           .entries = static_cast<u32>(tables.entries.size())},
      networks_(uploaded(device_, tables.networks)),
      levels_(uploaded(device_, tables.levels)),
      atoms_(uploaded(device_, tables.atoms)),
      constraints_(uploaded(device_, tables.constraints)),
      entries_(uploaded(device_, tables.entries)),
      lists_(uploaded(device_, tables.lists)),
      solve_(load_fitting<kernel::host::NetworkSignature>(
          device_, "solve_networks", group_size_for(tables, device_), network_program)) {}

void ConstraintNetworks::move_constrained(u32 actions, u32 time) const {
  using namespace kernel::host;
  u32 passes = 0;
  if ((actions & kernel::FINISH_STEP) != 0) passes |= 1u << NETWORK_FINISH;
  if ((actions & kernel::RESCALE) != 0) passes |= 1u << NETWORK_RESCALE;
  if ((actions & kernel::BEGIN_STEP) != 0)
    passes |= 1u << NETWORK_KICK | 1u << NETWORK_THERMOSTAT | 1u << NETWORK_DRIFT;
  launch(passes, actions, time, no_fires_);
}

void ConstraintNetworks::add_constraint_virial() const {
  const bool half_steps = std::ranges::any_of(
      dynamics_.replicas, [](const ReplicaDynamics& own) { return own.stage.half_step_kinetic; });
  launch(1u << kernel::host::NETWORK_VIRIAL | u32{half_steps}
                                                  << kernel::host::NETWORK_HALF_STEP_VIRIAL,
         0, 0, no_fires_);
}

void ConstraintNetworks::project_descent() const {
  launch(1u << kernel::host::NETWORK_DESCENT_VELOCITY | 1u << kernel::host::NETWORK_DESCENT_FORCE,
         0, 0, no_fires_);
}

void ConstraintNetworks::restore_descent(const Buffer<kernel::host::Fire>& fires, u32 time) const {
  launch(1u << kernel::host::NETWORK_RESTORE, 0, time, fires);
}

void ConstraintNetworks::launch(u32 passes, u32 actions, u32 time,
                                const Buffer<kernel::host::Fire>& fires) const {
  kernel::host::NetworkJob job = job_;
  job.passes = passes;
  job.actions = actions;
  job.elapsed = time;
  dynamics_.launch(solve_, networks_.size() * solve_.group_size(),
                   dynamics_.state.topology.slots_by_id, networks_, levels_, atoms_, constraints_,
                   entries_, lists_, fires, atom_work_, constraint_work_, factor_, job);
}

}  // namespace lockstep
