#include "core/wire.hpp"

#include <algorithm>
#include <stdexcept>

namespace lockstep {

void Wire::carry_bytes(std::span<std::byte> bytes) {
  if (!reading_) {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    return;
  }
  if (bytes.size() > bytes_.size() - next_)
    throw std::out_of_range("a message from another rank ends too early");
  std::ranges::copy(std::span(bytes_).subspan(next_, bytes.size()), bytes.begin());
  next_ += bytes.size();
}

}  // namespace lockstep
