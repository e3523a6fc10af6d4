#include "step/routes.hpp"

#include <numeric>

namespace lockstep {
namespace {

/// As ranks_near reads them.
std::vector<u32> zones_of(const std::vector<kernel::Territory>& territories) {
  std::vector<u32> zones(divide_up<std::size_t>(territories.size(), 32) * 3 * ZONES);
  for (std::size_t rank = 0; rank < territories.size(); ++rank) {
    const kernel::Brick& halo = territories[rank].halo;
    u32* words = &zones[rank / 32 * 3 * ZONES];
    for (const kernel::BrickAxis axis : {halo.x, halo.y, halo.z}) {
      const u64 last = (u64{axis.first} + axis.extent) >> (32 - ZONE_BITS);
      for (u64 zone = axis.first >> (32 - ZONE_BITS); zone <= last; ++zone)
        words[zone % ZONES] |= 1u << rank % 32;
      words += ZONES;
    }
  }
  return zones;
}

}  // namespace

Routes::Routes(Device& device, const std::vector<u32>& leads)
    : route_atoms_(device, exchange_program(), "route_atoms"),
      tied_(!leads.empty()),
      leads_(uploaded(device, leads)),
      territories_(device, 0),
      zones_(device, 0),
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
                 leads_, state.topology.slots_by_id, territories_, zones_, plan, cursors_, slots_);
  };
  ensure_room(territories_, territories.size());
  const std::vector<u32> zones = zones_of(territories);
  ensure_room(zones_, zones.size());
  zones_.upload(zones);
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
