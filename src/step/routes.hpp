#pragma once

#include "cpu/host.hpp"
#include "device/kernel.hpp"
#include "step/device_state.hpp"

namespace lockstep {

/// Grows a buffer to hold `size` elements, with some to spare. It may lose what it held.
template <class T>
void ensure_room(Buffer<T>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.reallocate(size + size / 8);
}

/// For each of some bricks, the slots of the owned atoms that lie in it.
class Routes {
 public:
  explicit Routes(Device& device);

  /// Finds them from the present positions. It waits for their number, so they always fit.
  void plan(const DeviceState& state, const std::vector<kernel::Brick>& bricks);

  /// The routes, one after another.
  const Buffer<u32>& slots() const { return slots_; }
  /// Where a brick's route starts. The one after the last brick is the total.
  u32 start(std::size_t brick) const { return starts_[brick]; }
  u32 total() const { return starts_.back(); }

 private:
  Kernel<decltype(kernel::host::route_atoms)> route_atoms_;
  Buffer<kernel::Brick> bricks_;
  Buffer<u32> cursors_;
  Buffer<u32> slots_;
  std::vector<u32> starts_ = {0};
};

}  // namespace lockstep
