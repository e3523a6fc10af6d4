#include "step/routes.hpp"

#include <numeric>

namespace lockstep {

Routes::Routes(Device& device)
    : route_atoms_(device, common_program(), "route_atoms"),
      bricks_(device, 0),
      cursors_(device, 0),
      slots_(device, 0) {}

void Routes::plan(const DeviceState& state, const std::vector<kernel::Brick>& bricks) {
  starts_.assign(bricks.size() + 1, 0);
  if (bricks.empty()) return;
  const auto route = [&](u32 room) {
    cursors_.upload(starts_);
    route_atoms_(state.atoms, 1, state.now.positions, state.now.velocities,
                 state.records.front().atoms, bricks_, static_cast<u32>(bricks.size()), cursors_,
                 slots_, room);
  };
  ensure_room(bricks_, bricks.size());
  ensure_room(cursors_, starts_.size());
  bricks_.upload(bricks);

  route(0);
  const std::vector<u32> counts = cursors_.download(bricks.size());
  std::partial_sum(counts.begin(), counts.end(), starts_.begin() + 1);
  ensure_room(slots_, total());
  route(total());
}

}  // namespace lockstep
