#include "device/cpu/thread_pool.hpp"

#include <omp.h>

#include <hwy/cache_control.h>
#include <algorithm>
#include <chrono>

#include "core/signals.hpp"
#include "cpu/work.hpp"

namespace lockstep {
namespace {

constexpr u64 pieces_per_thread = 4;
constexpr u32 busy_turns = 64;
// Waking a thread takes longer than many a launch.
constexpr std::chrono::microseconds time_until_sleep(500);

/// A thread that waits offers its core to others. One that has to share its core then loses it
/// while it holds no work. Returns false if the time has run out.
template <class Condition>
bool spin_until(Condition met) {
  for (u32 turn = 0; turn < busy_turns; ++turn) {
    if (met()) return true;
    hwy::Pause();
  }
  const auto end = std::chrono::steady_clock::now() + time_until_sleep;
  while (!met()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::yield();
  }
  return true;
}

}  // namespace

ThreadPool::~ThreadPool() {
  if (!team_.joinable()) return;
  ending_ = true;
  ending_.notify_all();
  ++calls_.value;
  calls_.value.notify_all();
  team_.join();
}

// OpenMP makes the threads, so that they are bound to cores as the user asks. Its first is bound as
// the caller of `share` is, and leaves that core to it.
void ThreadPool::start() {
  const SignalShield shield;
  team_ = std::thread([this, threads = static_cast<int>(stretches_.size())] {
#pragma omp parallel num_threads(threads)
    {
      const auto thread = static_cast<u32>(omp_get_thread_num());
      if (thread > 0) serve(thread);
      ending_.wait(false);
    }
  });
}

void ThreadPool::serve(u32 thread) {
  kernel::set_thread(thread, false);
  for (u32 seen = calls_.value; !ending_; seen = calls_.value) {
    take_pieces(thread);
    if (spin_until([&] { return calls_.value != seen; })) continue;
    ++sleepers_.value;
    calls_.value.wait(seen);
    --sleepers_.value;
  }
}

void ThreadPool::take_pieces(u32 thread) {
  const auto threads = static_cast<u32>(stretches_.size());
  for (u32 turn = 0; turn < threads; ++turn) {
    const u32 stretch = (thread + turn) % threads;
    std::atomic<u32>& left = stretches_[stretch].value;
    u32 done = 0;
    for (u32 seen = left; seen > 0; seen = left) {
      if (!left.compare_exchange_weak(seen, seen - 1)) continue;
      const u64 piece = first_piece(stretch + 1) - seen;
      (*work_)(size_ * piece / pieces_, size_ * (piece + 1) / pieces_);
      ++done;
    }
    if (done > 0 && (unfinished_.value -= done) == 0 && thread > 0) unfinished_.value.notify_one();
  }
}

void ThreadPool::share(u64 size, const Work& work) {
  const bool alone = size < 2 || stretches_.size() == 1;
  kernel::set_thread(0, alone);
  if (alone) return work(0, size);
  if (!team_.joinable()) start();

  work_ = &work;
  size_ = size;
  pieces_ = static_cast<u32>(std::min(size, pieces_per_thread * stretches_.size()));
  unfinished_.value.store(pieces_, std::memory_order_relaxed);
  for (u32 stretch = 0; stretch < stretches_.size(); ++stretch)
    stretches_[stretch].value.store(first_piece(stretch + 1) - first_piece(stretch),
                                    std::memory_order_release);
  ++calls_.value;
  if (sleepers_.value > 0) calls_.value.notify_all();

  take_pieces(0);
  if (spin_until([this] { return unfinished_.value == 0; })) return;
  for (u32 left = unfinished_.value; left > 0; left = unfinished_.value)
    unfinished_.value.wait(left);
}

}  // namespace lockstep
