#pragma once

#include <bit>
#include <string>

#include "core/integers.hpp"
#include "core/vector.hpp"

namespace lockstep {

/// Builds bytes in the External Data Representation of RFC 4506, whose items are big-endian and
/// fill whole words of four bytes.
class Xdr {
 public:
  /// Keeps the low 32 bits.
  void add_integer(i64 value) {
    for (const int shift : {24, 16, 8, 0}) bytes_ += static_cast<char>(value >> shift);
  }
  void add_float(double value) { add_integer(std::bit_cast<u32>(static_cast<float>(value))); }
  void add_vector(Vec3 vector) {
    for (std::size_t axis = 0; axis < 3; ++axis) add_float(vector[axis]);
  }
  /// The bytes come after their count.
  void add_bytes(std::string_view bytes) {
    add_integer(std::ssize(bytes));
    bytes_.append(bytes).append((4 - bytes.size() % 4) % 4, '\0');
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace lockstep
