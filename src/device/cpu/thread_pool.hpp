#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

#include "core/integers.hpp"

namespace lockstep {

/// The threads of the CPU back end. Each begins with the same stretch of the work in every call, so
/// its atoms stay in its own cache. It then takes over what others have left. Nothing waits for a
/// thread that has taken no work, so one that has lost its core to another program costs little.
class ThreadPool {
 public:
  using Work = std::function<void(u64 first, u64 end)>;

  /// The caller of `share` is one of them.
  explicit ThreadPool(u32 threads) : stretches_(threads) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  /// Calls `work` for pieces that together make up the range from 0 to `size`.
  void share(u64 size, const Work& work);

 private:
  /// Each counter has a line of the cache, and the next one, to itself.
  struct alignas(128) Counter {
    std::atomic<u32> value = 0;
  };

  void start();
  void serve(u32 thread);
  void take_pieces(u32 thread);
  u32 first_piece(u32 stretch) const {
    return static_cast<u32>(pieces_ * u64{stretch} / stretches_.size());
  }

  std::vector<Counter> stretches_;  ///< The pieces of each that no thread has taken.
  Counter calls_, unfinished_, sleepers_;
  std::atomic<bool> ending_ = false;
  // A thread may read these only while it holds a piece.
  const Work* work_ = nullptr;
  u64 size_ = 0;
  u32 pieces_ = 0;
  std::thread team_;
};

}  // namespace lockstep
