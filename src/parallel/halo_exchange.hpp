#pragma once

#include "device/buffer.hpp"
#include "parallel/transport.hpp"
#include "state/domain.hpp"

namespace lockstep {

/// Grows a buffer to hold `size` elements, with some to spare. It may lose what it held.
template <class T>
void ensure_room(Buffer<T>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.reallocate(size + size / 8);
}

/// What has gone to other devices.
struct CommunicationStatistics {
  u64 shipments = 0;
  u64 staged_bytes = 0;        ///< What went through pinned memory.
  double waiting_seconds = 0;  ///< For these, and for all else that ranks do together.
};

/// Moves the contents of buffers between the devices of ranks: straight where the transport reaches
/// them, and else through pinned memory.
class HaloExchange {
 public:
  HaloExchange(Device& device, Transport& transport);

  u32 peers() const { return transport_.ranks() - 1; }
  /// This rank comes after the last peer.
  u32 rank_of(u32 peer) const { return (transport_.rank() + 1 + peer) % transport_.ranks(); }
  const CommunicationStatistics& statistics() const { return statistics_; }

  /// Tells the peers how much will come, and gives what they tell.
  Starts announce(const Starts& leaving);

  /// Begins a shipment. It grows `in`, which holds what came once `receive` has returned.
  template <class T>
  void send(const Buffer<T>& out, const Starts& leaving, Buffer<T>& in, const Starts& arriving) {
    ensure_room(in, arriving[peers()]);
    post(out.handle(), leaving, in.handle(), arriving, sizeof(T));
  }
  void receive();

  /// Does work that waits for other ranks, and counts its time.
  void waiting(const std::function<void()>& work);

 private:
  struct Staging {
    Handle memory;
    u64 bytes = 0;
  };

  void post(void* out, const Starts& leaving, void* in, const Starts& arriving, u64 element);
  std::span<std::byte> stage(Staging& staging, u64 bytes);

  Device& device_;
  Transport& transport_;
  bool direct_;
  Staging outbox_, inbox_;
  void* destination_ = nullptr;
  std::span<std::byte> staged_;  ///< What has to go there.
  CommunicationStatistics statistics_;
};

}  // namespace lockstep
