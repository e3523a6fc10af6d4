#include "device/device.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "core/stopwatch.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

std::string_view name_of(Backend backend) {
  constexpr std::array names = {"cuda", "opencl", "cpu"};
  return names.at(static_cast<std::size_t>(backend));
}

Handle Device::allocate(std::size_t bytes) {
  if (bytes > info_.largest_buffer) {
    throw ResourceError(fmt::format("{} has no room for an array of {} bytes; its limit is {}",
                                    info_.name, bytes, info_.largest_buffer));
  }
  Handle memory = try_allocate(bytes);
  if (!memory) {
    throw ResourceError(fmt::format("{} has no room for another {:.2f} GB; it has {:.2f} GB in all",
                                    info_.name, static_cast<double>(bytes) / 1e9,
                                    static_cast<double>(info_.memory) / 1e9));
  }
  allocated_ += bytes;
  const auto release = memory.get_deleter();
  return {memory.release(), [this, bytes, release](void* done) {
            release(done);
            allocated_ -= bytes;
          }};
}

void Device::upload(void* memory, std::span<const std::byte> bytes) {
  ++traffic_.transfers;
  ++traffic_.waits;
  write(memory, bytes);
}

void Device::download(void* memory, std::span<std::byte> bytes) {
  ++traffic_.transfers;
  ++traffic_.waits;
  read(memory, bytes);
  read_timers();
}

void Device::wait() {
  ++traffic_.waits;
  finish();
  read_timers();
}

void Device::launch(const EntryPoint& kernel, Grid grid, std::span<const Argument> arguments) {
  ++traffic_.launches;
  if (profiling_) {
    timers_.emplace_back(&profile_[kernel.name], enqueue_timed(kernel, grid, arguments));
  } else {
    enqueue(kernel, grid, arguments);
  }
}

Handle Device::allocate_pinned(std::size_t bytes) {
  return {::operator new(bytes), [](void* memory) { ::operator delete(memory); }};
}

void Device::queue_aside(const std::function<void()>& work) {
  // A profile times one launch at a time.
  if (profiling_) return work();
  order_queues(true);
  aside_ = forked_ = true;
  work();
  aside_ = false;
}

void Device::rejoin() {
  if (std::exchange(forked_, false)) order_queues(false);
}

Device::Timer Device::enqueue_timed(const EntryPoint& kernel, Grid grid,
                                    std::span<const Argument> arguments) {
  const Stopwatch stopwatch;
  enqueue(kernel, grid, arguments);
  return [seconds = stopwatch.seconds()] { return seconds; };
}

void Device::read_timers() {
  for (const auto& [time, timer] : std::exchange(timers_, {})) {
    ++time->launches;
    time->seconds += timer();
  }
}

Profile Device::end_profile() {
  wait();
  profiling_ = false;
  return std::exchange(profile_, {});
}

}  // namespace lockstep
