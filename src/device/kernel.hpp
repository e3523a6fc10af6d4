// Launches whose arguments the compiler checks against the kernel's own parameter list.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <type_traits>

#include "cpu/work.hpp"
#include "device/buffer.hpp"

namespace lockstep {

/// What the host passes for a parameter: a value, or a buffer for a pointer.
template <class T>
struct HostArgument {
  HostArgument(T given) : value(given) {}  // NOLINT(google-explicit-constructor)
  T value;
};

/// Hands any array to a kernel that takes it as words.
struct AsWords {
  const RawBuffer& buffer;
};

template <class T>
struct HostArgument<T*> {
  // NOLINTNEXTLINE(google-explicit-constructor)
  HostArgument(AsWords words) : value(words.buffer.handle()) {}
  // NOLINTNEXTLINE(google-explicit-constructor)
  HostArgument(const Buffer<std::remove_const_t<T>>& buffer) : value(buffer.handle()) {}
  void* value;
};

template <class Signature>
class Kernel;

template <class... Parameters>
class Kernel<void(kernel::WorkItem, Parameters...)> {
 public:
  /// For a kernel of one work item, which runs in groups of any size.
  Kernel(Device& device, const Program& program, const std::string& name)
      : device_(&device),
        entry_(device.load(program, name)),
        group_size_(std::min(128u, std::bit_floor(entry_.largest_group))) {
    entry_.name = name;
  }

  /// For a kernel that is written for groups of `group_size`.
  Kernel(Device& device, const Program& program, const std::string& name, u32 group_size)
      : device_(&device), entry_(device.load(program, name)), group_size_(group_size) {
    entry_.name = name;
  }

  u32 group_size() const { return group_size_; }
  /// Whether the device can run it in groups of that size.
  bool fits() const { return group_size_ <= entry_.largest_group; }

  /// For a kernel with SCRATCH_PARAMETER. See Grid.
  void set_scratch(u32 bytes, u32 unit_bytes = 0) {
    scratch_ = bytes;
    unit_scratch_ = unit_bytes;
  }

  /// Queues `items` work items for each replica, or a few more to fill the last group.
  void operator()(u64 items, u32 replicas, HostArgument<Parameters>... arguments) const {
    const std::array<Argument, sizeof...(Parameters)> bytes = {
        std::as_bytes(std::span(&arguments.value, 1))...};
    device_->launch(entry_,
                    {static_cast<u32>(divide_up<u64>(items, group_size_)), group_size_, replicas,
                     scratch_, unit_scratch_},
                    bytes);
  }

 private:
  Device* device_;
  EntryPoint entry_;
  u32 group_size_;
  u32 scratch_ = 0, unit_scratch_ = 0;
};

/// Loads a kernel for groups of `group_size`, halved until the device can run it. `program_for`
/// gives the program for a size.
template <class Signature, class ProgramFor>
Kernel<Signature> load_fitting(Device& device, const std::string& name, u32 group_size,
                               ProgramFor program_for) {
  for (u32 size = std::min(group_size, std::bit_floor(device.info().largest_group));; size /= 2) {
    Kernel<Signature> kernel(device, program_for(size), name, size);
    if (kernel.fits() || size == 1) return kernel;
  }
}

/// The program of the kernels that every run needs.
inline Program common_program() { return {"kernels.h", {}}; }

/// The file of a kernel that CUDA and OpenCL each have their own variant of.
inline std::string variant_file(Backend backend, const std::string& folder,
                                const std::string& stem) {
  return folder + '/' + std::string(name_of(backend)) + '/' + stem +
         (backend == Backend::cuda ? ".cu" : ".cl");
}

}  // namespace lockstep
