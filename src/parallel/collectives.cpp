#include "parallel/collectives.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace lockstep {

void gather_over(Transport& transport, std::span<std::byte> own, bool for_all,
                 const std::function<std::byte*(u64)>& room) {
  std::vector<u64> sizes(transport.ranks());
  std::vector<Transport::Message> sends, receives;
  for (u32 rank = 0; rank < (for_all ? transport.ranks() : 1); ++rank) {
    sizes[rank] = own.size();
    if (rank != transport.rank() && !own.empty()) sends.push_back({rank, own.data(), own.size()});
  }
  transport.trade(sizes);
  std::byte* next = room(std::reduce(sizes.begin(), sizes.end()));
  for (u32 rank = 0; rank < sizes.size(); next += sizes[rank++]) {
    if (rank == transport.rank()) {
      std::copy_n(own.begin(), sizes[rank], next);
    } else if (sizes[rank] > 0) {
      receives.push_back({rank, next, sizes[rank]});
    }
  }
  transport.post(sends, receives);
  transport.wait();
}

void scatter_over(Transport& transport, std::span<const std::span<std::byte>> parts,
                  const std::function<std::byte*(u64)>& room) {
  const bool first = transport.rank() == 0;
  std::vector<u64> sizes(transport.ranks());
  std::vector<Transport::Message> sends, receives;
  for (u32 rank = 0; first && rank < parts.size(); ++rank) {
    sizes[rank] = parts[rank].size();
    if (rank > 0 && sizes[rank] > 0) sends.push_back({rank, parts[rank].data(), sizes[rank]});
  }
  transport.trade(sizes);
  std::byte* own = room(sizes[0]);
  if (first && own != parts[0].data()) std::ranges::copy(parts[0], own);
  if (!first && sizes[0] > 0) receives.push_back({0, own, sizes[0]});
  transport.post(sends, receives);
  transport.wait();
}

void broadcast_over(Transport& transport, std::vector<std::byte>& message) {
  scatter_over(transport, std::vector(transport.ranks(), std::span(message)), [&](u64 bytes) {
    message.resize(bytes);
    return message.data();
  });
}

}  // namespace lockstep
