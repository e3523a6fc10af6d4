#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/integers.hpp"

namespace lockstep {

/// XXH3, of the words as little-endian bytes.
u64 hash_words(std::span<const u64> words);
u64 hash_text(std::string_view text);

/// Sixteen digits.
std::string hexadecimal(u64 hash);

}  // namespace lockstep
