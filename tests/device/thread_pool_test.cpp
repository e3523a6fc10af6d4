#include "device/cpu/thread_pool.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "cpu/work.hpp"

namespace lockstep::testing::thread_pool_test {
namespace {

TEST(ThreadPool, DoesEachPartOfTheWorkOnce) {
  for (const u32 threads : {1, 2, 3, 7}) {
    ThreadPool pool(threads);
    for (u64 size = 0; size < 300; ++size) {
      std::vector<int> counts(size);
      pool.share(size, [&](u64 first, u64 end) {
        ASSERT_LT(kernel::thread_number(), threads);
        for (u64 n = first; n < end; ++n) ++counts[n];
      });
      ASSERT_EQ(counts, std::vector<int>(size, 1)) << threads << " threads";
    }
  }
}

// It would never end if each thread had to do its own stretch.
TEST(ThreadPool, GivesTheRestOfAStalledThreadsStretchToOthers) {
  ThreadPool pool(2);
  constexpr u64 size = 8;
  std::atomic<u64> done = 0;
  pool.share(size, [&](u64 first, u64 end) {
    while (first == 0 && done < size - end) std::this_thread::yield();
    done += end - first;
  });
  EXPECT_EQ(done, size);
}

}  // namespace
}  // namespace lockstep::testing::thread_pool_test
