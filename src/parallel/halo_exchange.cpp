#include "parallel/halo_exchange.hpp"

#include "core/stopwatch.hpp"

namespace lockstep {

HaloExchange::HaloExchange(Device& device, Transport& transport)
    : device_(device),
      transport_(transport),
      direct_(device.info().backend == Backend::cpu ||
              (device.info().backend == Backend::cuda && transport.reaches_cuda())) {}

void HaloExchange::waiting(const std::function<void()>& work) {
  const Stopwatch stopwatch;
  work();
  statistics_.waiting_seconds += stopwatch.seconds();
}

Starts HaloExchange::announce(const Starts& leaving) {
  std::vector<u64> counts(transport_.ranks());
  for (u32 peer = 0; peer < peers(); ++peer)
    counts[rank_of(peer)] = leaving[peer + 1] - leaving[peer];
  waiting([&] { transport_.trade(counts); });
  Starts arriving = {0};
  for (u32 peer = 0; peer < peers(); ++peer)
    arriving.push_back(arriving.back() + static_cast<u32>(counts[rank_of(peer)]));
  return arriving;
}

std::span<std::byte> HaloExchange::stage(Staging& staging, u64 bytes) {
  if (bytes > staging.bytes) {
    staging = {};
    staging = {device_.allocate_pinned(bytes + bytes / 8), bytes + bytes / 8};
  }
  return {static_cast<std::byte*>(staging.memory.get()), bytes};
}

void HaloExchange::post(void* out, const Starts& leaving, void* in, const Starts& arriving,
                        u64 element) {
  if (direct_) {
    device_.wait();
  } else {
    // Drivers refuse a transfer of nothing.
    const std::span<std::byte> bytes = stage(outbox_, element * leaving[peers()]);
    if (!bytes.empty()) device_.download(out, bytes);
    statistics_.staged_bytes += bytes.size();
    destination_ = in;
    staged_ = stage(inbox_, element * arriving[peers()]);
    out = bytes.data();
    in = staged_.data();
  }
  const auto messages = [&](void* memory, const Starts& starts) {
    std::vector<Transport::Message> all;
    for (u32 peer = 0; peer < peers(); ++peer) {
      if (starts[peer + 1] > starts[peer])
        all.push_back({rank_of(peer), static_cast<std::byte*>(memory) + element * starts[peer],
                       element * (starts[peer + 1] - starts[peer])});
    }
    return all;
  };
  transport_.post(messages(out, leaving), messages(in, arriving));
  ++statistics_.shipments;
}

void HaloExchange::receive() {
  waiting([&] { transport_.wait(); });
  if (!staged_.empty()) device_.upload(destination_, staged_);
}

}  // namespace lockstep
