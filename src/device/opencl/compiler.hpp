#pragma once

#include <memory>
#include <string>

#include "device/device.hpp"
#include "device/opencl/loader.hpp"
#include "device/opencl/opencl_device.hpp"

namespace lockstep::opencl {

/// Owns an OpenCL object.
template <class Object>
using Owned = std::unique_ptr<std::remove_pointer_t<Object>, cl_int (*)(Object)>;

/// The major number of an NVIDIA GPU's compute capability, or 0 for another device.
u32 nvidia_generation(cl_device_id device);

/// Builds programs for one device, with the faster paths that it has, through the kernel cache.
class Compiler {
 public:
  Compiler(cl_context context, cl_device_id device, const DeviceInfo& info,
           OpenClFeatures features);

  Owned<cl_program> build(const Program& program) const;

  /// Returns the numbers of some of a kernel's parameters that are buffers, and that it never
  /// reads.
  std::vector<cl_uint> unread_buffers(cl_program program, const std::string& kernel) const;

 private:
  Owned<cl_program> from_binary(const std::string& binary, const std::string& options) const;
  Owned<cl_program> from_source(const std::string& source, const std::string& file,
                                const std::string& options) const;

  cl_context context_;
  cl_device_id device_;
  bool gives_ptx_ = false;
  std::string identity_;
  std::string options_ = "-cl-std=CL1.2 -w";
};

}  // namespace lockstep::opencl
