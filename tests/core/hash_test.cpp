#include "core/hash.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace lockstep {
namespace {

TEST(WordHash, GivesTheHashOfAllItsWordsAtOnce) {
  for (const std::size_t count : {0, 1, 31, 4096, 10000}) {
    std::vector<u64> words(count);
    std::iota(words.begin(), words.end(), 7);
    WordHash hash;
    for (const u64 word : words) hash.add(word);
    EXPECT_EQ(hash.result(), hash_words(words)) << count;
  }
}

}  // namespace
}  // namespace lockstep
