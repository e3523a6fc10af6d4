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
};

/// `groups` groups of `group_size` work items, for each replica.
struct Grid {
  u32 groups = 1;
  u32 group_size = 1;
  u32 replicas = 1;
};

/// The bytes of one kernel argument. Those of a buffer are its handle.
using Argument = std::span<const std::byte>;

/// Owns a handle of a driver's, such as device memory.
using Handle = std::unique_ptr<void, std::function<void(void*)>>;

/// How often the host has called on a device.
struct Traffic {
  u64 transfers = 0;  ///< Between host and device.
  u64 waits = 0;      ///< Each transfer is one, too.
  u64 launches = 0;

  bool operator==(const Traffic&) const = default;
};

/// One queue of work, which runs in order. Every failure is a ResourceError.
class Device {
 public:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  const DeviceInfo& info() const { return info_; }
  const Traffic& traffic() const { return traffic_; }

  /// The memory must be released before its device.
  Handle allocate(std::size_t bytes);

  // These return when the device has done all that was asked of it.
  void upload(void* memory, std::span<const std::byte> bytes);
  void download(void* memory, std::span<std::byte> bytes);
  void wait();

  // These only queue work.
  void launch(EntryPoint kernel, Grid grid, std::span<const Argument> arguments);
  virtual void copy(void* from, void* to, std::size_t bytes) = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;

  /// Compiles the program, or takes it from a cache.
  virtual EntryPoint load(const Program& program, const std::string& kernel) = 0;

 private:
  /// Null if there is no room.
  virtual Handle try_allocate(std::size_t bytes) = 0;
  virtual void write(void* memory, std::span<const std::byte> bytes) = 0;
  virtual void read(void* memory, std::span<std::byte> bytes) = 0;
  virtual void finish() = 0;
  virtual void enqueue(EntryPoint kernel, Grid grid, std::span<const Argument> arguments) = 0;

  DeviceInfo info_;
  Traffic traffic_;
};

}  // namespace lockstep
