#pragma once

#include <functional>
#include <vector>

#include "parallel/transport.hpp"

namespace lockstep {

/// Puts the bytes of all ranks, in their order, where `room` says for their number. Unless it is
/// `for_all`, only the first rank gets any.
void gather_over(Transport& transport, std::span<std::byte> own, bool for_all,
                 const std::function<std::byte*(u64)>& room);

/// Puts each of the first rank's `parts` where `room` says on the rank of its number.
void scatter_over(Transport& transport, std::span<const std::span<std::byte>> parts,
                  const std::function<std::byte*(u64)>& room);

/// Gives all ranks the first one's message.
void broadcast_over(Transport& transport, std::vector<std::byte>& message);

}  // namespace lockstep
