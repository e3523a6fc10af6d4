// The part of CUDA's driver API that Lockstep uses. It is declared here so that the project builds
// without the CUDA Toolkit. Handles and device addresses are pointers; statuses are 0 on success.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "device/shared_library.hpp"

namespace lockstep::cuda {

constexpr int error_out_of_memory = 2;
constexpr int device_largest_block = 1;
constexpr int device_multiprocessors = 16;
constexpr int device_capability_major = 75;
constexpr int device_capability_minor = 76;
constexpr int device_largest_shared_memory = 97;
constexpr int function_static_shared_memory = 1;
constexpr int function_dynamic_shared_memory = 8;
constexpr int function_shared_memory_percent = 9;
constexpr unsigned stream_non_blocking = 1;
constexpr unsigned event_without_timing = 2;

/// CUlaunchAttribute.
struct LaunchAttribute {
  int id;
  alignas(8) std::array<int, 16> value;
};
constexpr LaunchAttribute launch_early = {6, {1}};

/// CUlaunchConfig.
struct LaunchConfiguration {
  std::array<unsigned, 3> grid, block;
  unsigned shared_bytes;
  void* stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

/// cuLaunchKernelEx, which drivers have only since the first GPU that can start a kernel early.
using ConfiguredLaunch = int (*)(const LaunchConfiguration* configuration, void* function,
                                 const void** arguments, void** extra);

inline SharedLibrary open_driver_library() {
  return {{"libcuda.so.1"}, "NVIDIA's driver (libcuda.so.1) was not found"};
}

struct Driver {
  SharedLibrary library = open_driver_library();

  int (*init)(unsigned flags) = library["cuInit"];
  int (*version)(int* version) = library["cuDriverGetVersion"];
  int (*error_text)(int status, const char** text) = library["cuGetErrorString"];
  int (*device_count)(int* count) = library["cuDeviceGetCount"];
  int (*device)(int* device, int index) = library["cuDeviceGet"];
  int (*device_name)(char* name, int size, int device) = library["cuDeviceGetName"];
  int (*device_memory)(std::size_t* bytes, int device) = library["cuDeviceTotalMem_v2"];
  int (*device_attribute)(int* value, int attribute, int device) = library["cuDeviceGetAttribute"];
  int (*retain_context)(void** context, int device) = library["cuDevicePrimaryCtxRetain"];
  int (*release_context)(int device) = library["cuDevicePrimaryCtxRelease_v2"];
  int (*use_context)(void* context) = library["cuCtxSetCurrent"];
  int (*create_stream)(void** stream, unsigned flags,
                       int priority) = library["cuStreamCreateWithPriority"];
  int (*await_event)(void* stream, void* event, unsigned flags) = library["cuStreamWaitEvent"];
  int (*destroy_stream)(void* stream) = library["cuStreamDestroy_v2"];
  int (*synchronize)(void* stream) = library["cuStreamSynchronize"];
  int (*allocate)(void** memory, std::size_t bytes) = library["cuMemAlloc_v2"];
  int (*free)(void* memory) = library["cuMemFree_v2"];
  int (*allocate_pinned)(void** memory, std::size_t bytes) = library["cuMemAllocHost_v2"];
  int (*free_pinned)(void* memory) = library["cuMemFreeHost"];
  int (*upload)(void* to, const void* from, std::size_t bytes,
                void* stream) = library["cuMemcpyHtoDAsync_v2"];
  int (*download)(void* to, void* from, std::size_t bytes,
                  void* stream) = library["cuMemcpyDtoHAsync_v2"];
  int (*copy)(void* to, void* from, std::size_t bytes,
              void* stream) = library["cuMemcpyDtoDAsync_v2"];
  int (*fill)(void* memory, unsigned char value, std::size_t bytes,
              void* stream) = library["cuMemsetD8Async"];
  int (*load_module)(void** module, const void* image) = library["cuModuleLoadData"];
  int (*unload_module)(void* module) = library["cuModuleUnload"];
  int (*function)(void** function, void* module, const char* name) = library["cuModuleGetFunction"];
  int (*function_attribute)(int* value, int attribute,
                            void* function) = library["cuFuncGetAttribute"];
  int (*set_function_attribute)(void* function, int attribute,
                                int value) = library["cuFuncSetAttribute"];
  int (*create_event)(void** event, unsigned flags) = library["cuEventCreate"];
  int (*destroy_event)(void* event) = library["cuEventDestroy_v2"];
  int (*record_event)(void* event, void* stream) = library["cuEventRecord"];
  int (*milliseconds_between)(float* time, void* start, void* end) = library["cuEventElapsedTime"];
  int (*launch)(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                unsigned block_y, unsigned block_z, unsigned shared_bytes, void* stream,
                const void** arguments, void** extra) = library["cuLaunchKernel"];
};

/// Opens and starts the driver on first use. Throws ResourceError if it cannot.
const Driver& driver();

/// The device with this index, and one of its attributes.
int device_at(int index);
int attribute_of(int device, int attribute);
/// Such as 90 for compute capability 9.0.
int capability_of(int device);

/// "12.4" for 12040.
std::string dotted(int version);
/// Whether a driver of one version runs what NVRTC of another compiles.
inline bool driver_runs(int driver_version, int compiler_version) {
  return driver_version / 1000 >= compiler_version / 1000;
}

/// Throws ResourceError for a status other than success.
void check(int status, std::string_view doing);

}  // namespace lockstep::cuda
