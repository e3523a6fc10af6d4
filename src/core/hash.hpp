#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/integers.hpp"

struct XXH3_state_s;

namespace lockstep {

/// XXH3, of the words as little-endian bytes.
u64 hash_words(std::span<const u64> words);
u64 hash_text(std::string_view text);

/// Gives the result of `hash_words` for more words than should be held at once.
class WordHash {
 public:
  WordHash();

  void add(u64 word) {
    words_.push_back(word);
    if (words_.size() == 4096) take_words();
  }
  u64 result();

 private:
  void take_words();

  std::shared_ptr<XXH3_state_s> state_;
  std::vector<u64> words_;
};

/// Sixteen digits.
std::string hexadecimal(u64 hash);

}  // namespace lockstep
