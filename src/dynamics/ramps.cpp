#include "dynamics/ramps.hpp"

#include <algorithm>

#include "dynamics/box/deformation.hpp"
#include "dynamics/zones/zones.hpp"
#include "state/replica_record.hpp"

namespace lockstep {
namespace {

bool has_ramp(const Stage& stage) {
  return stage.deformation.flows() || stage.ramps_restraints() || stage.moves_indenter() ||
         std::ranges::any_of(stage.thermostats, [](const Thermostat& thermostat) {
           return thermostat.has_friction() &&
                  thermostat.temperature.from != thermostat.temperature.to;
         });
}

/// The box's change on the way to this step, and the noise variances of the step that follows it.
kernel::host::StepParameters parameters_at(const ReplicaDynamics& own, u64 step) {
  kernel::host::StepParameters parameters{.progress = static_cast<float>(own.stage.progress(step))};
  std::ranges::copy(edge_changes(own, step), parameters.edge_changes);
  if (const std::optional<Indenter>& indenter = own.stage.indenter)
    parameters.indenter =
        place_of_point(indenter->center_after(own.stage.elapsed(step)), own.system);
  for (std::size_t n = 0; n < own.stage.thermostats.size(); ++n) {
    parameters.noise_variances[n] =
        noise_variance_of(own.record.thermostats[n].damping, own.setting.units,
                          own.stage.thermostats[n].temperature.at(own.stage.progress(step)));
  }
  return parameters;
}

}  // namespace

void Ramps::renew() {
  active_ = std::ranges::any_of(dynamics_.replicas, has_ramp, &ReplicaDynamics::stage);
}

void Ramps::prepare(u64 step, u32 steps) {
  for (u32 replica = 0; replica < state_.replica_count(); ++replica) {
    ReplicaDynamics& own = dynamics_.replicas[replica];
    const kernel::host::StepParameters first = parameters_at(own, step);
    for (u32 n = 0; n < own.record.thermostat_count; ++n)
      own.record.thermostats[n].noise_variance = first.noise_variances[n];
    own.record.progress = first.progress;
    own.record.indenter.center = first.indenter;
    state_.records[replica].noise_variance = first.noise_variances[0];
  }
  std::vector<kernel::host::StepParameters> table;
  for (u32 time = 1; active_ && time <= steps; ++time) {
    for (const ReplicaDynamics& own : dynamics_.replicas)
      table.push_back(parameters_at(own, step + time));
  }
  table_.assign(table);
}

void Ramps::after_drift(u32 time) const {
  if (!active_) return;
  set_(1, state_.replica_count(), state_.replicas, dynamics_.records, table_,
       time * state_.replica_count(), time + 1);
}

}  // namespace lockstep
