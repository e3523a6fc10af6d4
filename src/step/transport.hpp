#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/integers.hpp"

namespace lockstep {

/// How ranks reach each other. All of them make the same calls in the same order.
class Transport {
 public:
  using Message = std::span<const std::byte>;
  enum class Reduction { sum, minimum };

  virtual ~Transport() = default;

  virtual u32 rank() const = 0;
  virtual u32 ranks() const = 0;

  /// Sends each rank its message, which may be empty. Gives those that came, joined in any order.
  virtual std::vector<std::byte> exchange(std::span<const Message> messages) = 0;

  /// Replaces each word by its sum or its minimum over all ranks.
  virtual void reduce(std::span<i64> words, Reduction reduction) = 0;
};

}  // namespace lockstep
