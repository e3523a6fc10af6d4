// What a step needs from hardware: buffers and launches. Nothing here knows any physics.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/integers.hpp"

namespace lockstep {

enum class Backend { cuda, opencl, cpu };

std::string_view name_of(Backend backend);

struct DeviceInfo {
  Backend backend = Backend::cpu;
  int index = 0;  ///< Within its back end.
  std::string name;
  std::string driver;
  bool gpu = false;
  u64 memory = 0;
  u64 largest_buffer = 0;
  u32 compute_units = 0;
  u32 largest_group = 1;
  u32 local_memory = 0;  ///< Bytes for one group.
  u32 vector_lanes = 0;  ///< Of the CPU's kernels.

  /// True if a group can have 512 threads and more, and local memory to match.
  bool has_large_groups() const { return gpu && local_memory >= 96 << 10; }
};

/// A file of kernels/ with the macros that specialise it. The CPU's kernels are compiled ahead of
/// time, and it finds them by name alone.
struct Program {
  std::string file;
  std::map<std::string, std::string> defines;

  bool operator<(const Program& other) const {
    return std::tie(file, defines) < std::tie(other.file, other.defines);
  }
};

/// A compiled kernel. It lives as long as its device.
struct EntryPoint {
  void* handle = nullptr;
  u32 largest_group = 1;
  std::string name;
};

/// `groups` groups of `group_size` work items, for each replica.
struct Grid {
  u32 groups = 1;
  u32 group_size = 1;
  u32 replicas = 1;
  u32 scratch = 0;  ///< Bytes of local memory for each group, for a kernel with SCRATCH_PARAMETER.
  /// If not zero, a compute unit should have so many in all, so that other launches fit beside it.
  u32 unit_scratch = 0;
};

/// The bytes of one kernel argument. Those of a buffer are its handle.
using Argument = std::span<const std::byte>;

constexpr u32 most_arguments = 32;

/// Owns a handle of a driver's, such as device memory.
using Handle = std::unique_ptr<void, std::function<void(void*)>>;

/// How often the host has called on a device.
struct Traffic {
  u64 transfers = 0;  ///< Between host and device.
  u64 waits = 0;      ///< Each transfer is one, too.
  u64 launches = 0;

  bool operator==(const Traffic&) const = default;
};

/// The launches of one kernel.
struct KernelTime {
  u64 launches = 0;
  double seconds = 0;
};
using Profile = std::map<std::string, KernelTime>;

/// A queue of work, which runs in order. Every failure is a ResourceError.
class Device {
 public:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  const DeviceInfo& info() const { return info_; }
  const Traffic& traffic() const { return traffic_; }
  /// The bytes of all buffers.
  u64 allocated() const { return allocated_; }

  /// The memory must be released before its device.
  Handle allocate(std::size_t bytes);

  /// Memory of the host's that is pinned, where that speeds transfers up.
  virtual Handle allocate_pinned(std::size_t bytes);

  // These return when the device has done all that was asked of it.
  void upload(void* memory, std::span<const std::byte> bytes);
  void download(void* memory, std::span<std::byte> bytes);
  void wait();

  // These only queue work.
  void launch(const EntryPoint& kernel, Grid grid, std::span<const Argument> arguments);
  virtual void copy(void* from, void* to, std::size_t bytes) = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;

  /// Makes sure that what is queued starts, without waiting for it.
  virtual void flush() {}

  /// The launches of `work` follow all that is queued, and may run beside what is queued next. Call
  /// rejoin() before anything that needs their results.
  void queue_aside(const std::function<void()>& work);
  void rejoin();

  /// Compiles the program, or takes it from a cache. A failure may show only at the first launch.
  virtual EntryPoint load(const Program& program, const std::string& kernel) = 0;

  /// Times each launch from now on, which slows a small system down.
  void start_profile() { profiling_ = true; }
  /// Waits, stops timing, and gives the times by kernel.
  Profile end_profile();

 protected:
  /// Gives the seconds that a launch took, once it has ended.
  using Timer = std::function<double()>;

  /// Whether launches go to the second queue.
  bool aside() const { return aside_; }

 private:
  /// By the host's clock, which suits a device that runs each launch at once.
  virtual Timer enqueue_timed(const EntryPoint& kernel, Grid grid,
                              std::span<const Argument> arguments);
  void read_timers();

  /// Makes one queue wait for what the other has so far. A device with one queue does nothing.
  virtual void order_queues(bool /*second_waits*/) {}

  /// Null if there is no room.
  virtual Handle try_allocate(std::size_t bytes) = 0;
  virtual void write(void* memory, std::span<const std::byte> bytes) = 0;
  virtual void read(void* memory, std::span<std::byte> bytes) = 0;
  virtual void finish() = 0;
  virtual void enqueue(const EntryPoint& kernel, Grid grid,
                       std::span<const Argument> arguments) = 0;

  DeviceInfo info_;
  Traffic traffic_;
  u64 allocated_ = 0;
  bool profiling_ = false;
  bool aside_ = false;
  bool forked_ = false;
  std::vector<std::pair<KernelTime*, Timer>> timers_;
  Profile profile_;
};

}  // namespace lockstep
