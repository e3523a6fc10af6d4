#pragma once

#include "cpu/host.hpp"
#include "device/kernel.hpp"
#include "parallel/halo_exchange.hpp"

namespace lockstep {

inline Program halo_program() { return {"parallel/halo_exchange.h", {}}; }

/// For a kernel whose first parameter is its number of items. Drivers refuse a launch of none.
template <class Kernel, class... Rest>
void launch_over(u32 count, const Kernel& kernel, const Rest&... rest) {
  if (count > 0) kernel(count, 1, count, rest...);
}

/// For each peer, the slots of the atoms that lie in a subdomain of its own.
class Routes {
 public:
  explicit Routes(Device& device);

  /// Sets the subdomains, one for each peer.
  void aim_at(const std::vector<kernel::Subdomain>& subdomains);

  /// Finds them with a kernel whose parameters are a count, ROUTE_PARAMETERS and the rest. It may
  /// run twice. This waits for it, and gives its COUNT_OF_STAYING.
  template <class Kernel, class... Rest>
  u32 find(u32 atoms, const Kernel& kernel, const Rest&... rest) {
    return find_by([&](u32 room) {
      launch_over(atoms, kernel, subdomains_, zones_, static_cast<u32>(aims_.size()), room, counts_,
                  tickets_, rest...);
    });
  }

  const Buffer<kernel::Subdomain>& subdomains() const { return subdomains_; }
  /// The routes, one after another.
  const Buffer<u32>& slots() const { return slots_; }
  const Starts& starts() const { return starts_; }
  u32 total() const { return starts_.back(); }

 private:
  u32 find_by(const std::function<void(u32 room)>& launch);

  Device& device_;
  Kernel<decltype(kernel::host::order_tickets)> order_tickets_{device_, halo_program(),
                                                               "order_tickets"};
  std::vector<kernel::Subdomain> aims_;
  Buffer<kernel::Subdomain> subdomains_{device_, 0};
  Buffer<u32> zones_{device_, 0};
  Buffer<u32> counts_{device_, kernel::host::COUNTS_BY_PEER};
  Buffer<kernel::host::Ticket> tickets_{device_, 0};
  Buffer<u32> slots_{device_, 0};
  Starts starts_ = {0};
};

}  // namespace lockstep
