#include "dynamics/integrator/protocol_integrator.hpp"

#include <algorithm>

namespace lockstep {

void ProtocolIntegrator::renew() {
  plain_ = std::ranges::all_of(dynamics_.replicas, [](const ReplicaDynamics& own) {
    const bool own_friction = own.stage.has(&Thermostat::has_friction) &&
                              (!own.stage.thermostats[0].acts_on_all() ||
                               own.system.boundary.flat || own.setting.sums_heat_and_work);
    return !own_friction && own.stage.group_actions.empty() && own.setting.walls.empty();
  });
}

void ProtocolIntegrator::move(u32 actions, u32 time) const {
  if (can_fuse(actions)) return Integrator::move(actions, time);
  dynamics_.launch(by_protocol_, state_.atoms, actions, time);
}

void ProtocolIntegrator::measure(u32 actions) const {
  const u32 items = dynamics_.summing_items();
  dynamics_.launch(by_group_, items, tally_.total_count(), items, actions);
}

}  // namespace lockstep
