#include "step/routes.hpp"

#include <numeric>

namespace lockstep {

Routes::Routes(Device& device, const std::vector<u32>& leads)
    : route_atoms_(device, exchange_program(), "route_atoms"),
      tied_(!leads.empty()),
      leads_(uploaded(device, leads)),
      territories_(device, 0),
      cursors_(device, 0),
      slots_(device, 0) {}

void Routes::plan(const DeviceState& state, const std::vector<kernel::Territory>& territories,
                  kernel::host::RoutePlan plan) {
  starts_.assign(plan.destinations + 1, 0);
  if (plan.destinations == 0) return;
  plan.tied = tied_;
  const auto route = [&](u32 destinations, u32 room) {
    plan.destinations = destinations;
    plan.room = room;
    cursors_.upload(starts_);
    const AtomArrays& now = state.now;
    route_atoms_(state.atoms, 1, state.replicas, now.positions, now.fine_positions, now.velocities,
                 leads_, state.topology.slots_by_id, territories_, plan, cursors_, slots_);
  };
  ensure_room(territories_, territories.size());
  ensure_room(cursors_, starts_.size());
  territories_.upload(territories);

  // The atoms that stay are the most, and come last, so they need no count beforehand.
  const u32 wanted = plan.destinations;
  const bool with_own = wanted == plan.ranks;
  route(plan.ranks - 1, 0);
  const std::vector<u32> counts = cursors_.download(wanted);
  std::partial_sum(counts.begin(), counts.end(), starts_.begin() + 1);
  const u32 room = total() + (with_own ? state.records.front().atoms : 0);
  ensure_room(slots_, room);
  route(wanted, room);
  if (with_own) starts_.back() = cursors_.download(wanted).back();
}

}  // namespace lockstep
