#include "core/hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

namespace lockstep {

static_assert(std::endian::native == std::endian::little);

u64 hash_words(std::span<const u64> words) { return XXH3_64bits(words.data(), words.size_bytes()); }

u64 hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

WordHash::WordHash() : state_(XXH3_createState(), XXH3_freeState) {
  XXH3_64bits_reset(state_.get());
}

void WordHash::take_words() {
  XXH3_64bits_update(state_.get(), words_.data(), words_.size() * sizeof(u64));
  words_.clear();
}

u64 WordHash::result() {
  take_words();
  return XXH3_64bits_digest(state_.get());
}

std::string hexadecimal(u64 hash) { return fmt::format("{:016x}", hash); }

}  // namespace lockstep
