#pragma once

#include <bitset>

#include "device/opencl/compiler.hpp"

namespace lockstep::opencl {

/// A device's compiled kernels, with the arguments that each was last given.
class Kernels {
 public:
  Kernels(cl_context context, cl_device_id device, const DeviceInfo& info, OpenClFeatures features)
      : compiler_(context, device, info, features),
        device_(device),
        largest_group_(info.largest_group),
        roomy_(info.local_memory >
               value_of<cl_ulong>(loader().device_info, device, CL_DEVICE_LOCAL_MEM_SIZE)) {}

  EntryPoint load(const Program& program, const std::string& name);
  /// Gives the kernel its arguments and its local memory, and returns what is to be launched.
  cl_kernel prepare(const EntryPoint& entry, Grid grid, std::span<const Argument> arguments);
  /// A new buffer may get the handle of an old one.
  void forget_arguments();

 private:
  struct Compiled {
    Owned<cl_kernel> handle;
    std::bitset<most_arguments> unread;
    std::vector<std::vector<std::byte>> passed;
  };

  struct Source {
    Program program;
    std::map<u32, Compiled> by_fixed_scratch;  ///< Zero if the launch gives the size.
  };

  Compiled& compiled(Source& source, const std::string& name, u32 fixed_scratch);

  Compiler compiler_;
  cl_device_id device_;
  u32 largest_group_;
  bool roomy_;  ///< True if the device has more than its driver says. See with_true_limits.
  std::map<Program, Owned<cl_program>> programs_;
  std::map<std::pair<Program, std::string>, Source> sources_;
};

}  // namespace lockstep::opencl
