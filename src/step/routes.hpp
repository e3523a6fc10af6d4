#pragma once

#include "cpu/host.hpp"
#include "step/courier.hpp"
#include "step/device_state.hpp"
#include "step/hot_kernels.hpp"

namespace lockstep {

/// For each rank, the slots of the owned atoms that it needs.
class Routes {
 public:
  /// `leads` are by id, or none if no atoms are tied together.
  Routes(Device& device, const std::vector<u32>& leads);

  /// Finds them from the present positions, by a plan that lacks only `tied` and `room`. It waits
  /// for their number, so they always fit.
  void plan(const DeviceState& state, const std::vector<kernel::Territory>& territories,
            kernel::host::RoutePlan plan);

  /// The routes, one after another.
  const Buffer<u32>& slots() const { return slots_; }
  const Starts& starts() const { return starts_; }
  u32 total() const { return starts_.back(); }

 private:
  Kernel<decltype(kernel::host::route_atoms)> route_atoms_;
  bool tied_;
  Buffer<u32> leads_;
  Buffer<kernel::Territory> territories_;
  Buffer<u32> zones_;
  Buffer<u32> cursors_;
  Buffer<u32> slots_;
  Starts starts_ = {0};
};

}  // namespace lockstep
