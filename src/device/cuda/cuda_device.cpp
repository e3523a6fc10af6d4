#include "device/cuda/cuda_device.hpp"

#include <fmt/format.h>

#include <array>
#include <future>
#include <utility>

#include "core/signals.hpp"
#include "device/cuda/driver.hpp"
#include "device/cuda/nvrtc.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

using cuda::attribute_of;
using cuda::check;
using cuda::device_at;
using cuda::dotted;
using cuda::driver;

cuda::Target target_of(int device) {
  int driver_version = 0;
  check(driver().version(&driver_version), "querying the driver");
  return {cuda::capability_of(device), driver_version};
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(const DeviceInfo& info) : Device(info) {
    const int device = device_at(info.index);
    target_ = target_of(device);
    void* handle = nullptr;
    check(driver().retain_context(&handle, device), "opening the device");
    context_ = Handle(handle, [device](void*) { driver().release_context(device); });
    stream_ = new_stream(0);
    // Its launches are short, and would otherwise wait until the other's long one has ended.
    second_stream_ = new_stream(-1);
    check(api().create_event(&handle, cuda::event_without_timing), "creating an event");
    mark_ = Handle(handle, driver().destroy_event);
  }

  void copy(void* from, void* to, std::size_t bytes) override {
    check(api().copy(to, from, bytes, stream_.get()), "copying on the device");
  }

  void clear(void* memory, std::size_t bytes) override {
    check(api().fill(memory, 0, bytes, stream_.get()), "clearing memory");
  }

  Handle allocate_pinned(std::size_t bytes) override {
    void* memory = nullptr;
    check(api().allocate_pinned(&memory, bytes), "pinning memory");
    return {memory, driver().free_pinned};
  }

  // Programs compile side by side, until a launch needs one. Each kernel that has large groups is
  // compiled for their size, so all fit.
  EntryPoint load(const Program& program, const std::string& kernel) override {
    Module& module = modules_[program];
    if (!module.image.valid()) {
      const SignalShield shield;
      module.image = std::async(std::launch::async, cuda::cached_compile, program, target_);
    }
    return {&module.functions.try_emplace(kernel, Function{&module}).first->second,
            info().largest_group, kernel};
  }

 private:
  struct Module;

  struct Function {
    Module* module;
    void* handle = nullptr;  ///< Null until its first launch.
    bool early = false;      ///< True if kernels/cuda/prelude.h lets it start early.
    u32 unit_scratch = 0;    ///< That of its last launch.
  };

  struct Module {
    std::shared_future<std::string> image;
    Handle handle;
    std::map<std::string, Function> functions;
  };

  void open(Function& function, const std::string& name) {
    Module& module = *function.module;
    const std::string& image = module.image.get();
    void* handle = nullptr;
    if (!module.handle) {
      check(api().load_module(&handle, image.c_str()), "loading kernels");
      module.handle = Handle(handle, driver().unload_module);
    }
    check(api().function(&handle, module.handle.get(), name.c_str()), "finding a kernel");
    int fixed = 0;
    check(api().function_attribute(&fixed, cuda::function_static_shared_memory, handle),
          "querying a kernel");
    check(api().set_function_attribute(handle, cuda::function_dynamic_shared_memory,
                                       static_cast<int>(info().local_memory) - fixed),
          "preparing a kernel");
    function.early = image.find(fmt::format("starts_{}_early", name)) != std::string::npos;
    function.handle = handle;
  }

  const Function& prepared(const EntryPoint& kernel, Grid grid) {
    Function& function = *static_cast<Function*>(kernel.handle);
    if (function.handle == nullptr) open(function, kernel.name);
    // Left alone, a compute unit makes a cache of all that its first kernel does not need. That may
    // be one of the second queue, so those ask for what the main queue last did.
    if (grid.unit_scratch > 0) unit_scratch_ = grid.unit_scratch;
    const u32 wanted = aside() ? unit_scratch_ : grid.unit_scratch;
    if (wanted > 0 && std::exchange(function.unit_scratch, wanted) != wanted) {
      const auto percent = static_cast<int>(std::min(100u, 100 * wanted / info().local_memory));
      check(api().set_function_attribute(function.handle, cuda::function_shared_memory_percent,
                                         percent),
            "preparing a kernel");
    }
    return function;
  }

  void select() const { check(driver().use_context(context_.get()), "selecting the device"); }

  /// The driver, with this device as the calling thread's.
  const cuda::Driver& api() const {
    select();
    return driver();
  }

  Handle new_stream(int priority) const {
    void* handle = nullptr;
    check(api().create_stream(&handle, cuda::stream_non_blocking, priority), "creating a stream");
    return {handle, driver().destroy_stream};
  }

  void order_queues(bool second_waits) override {
    check(api().record_event(mark_.get(), (second_waits ? stream_ : second_stream_).get()),
          "ordering streams");
    check(api().await_event((second_waits ? second_stream_ : stream_).get(), mark_.get(), 0),
          "ordering streams");
  }

  Handle try_allocate(std::size_t bytes) override {
    void* memory = nullptr;
    const int status = api().allocate(&memory, bytes);
    if (status == cuda::error_out_of_memory) return nullptr;
    check(status, "allocating memory");
    return {memory, driver().free};
  }

  void write(void* memory, std::span<const std::byte> bytes) override {
    check(api().upload(memory, bytes.data(), bytes.size(), stream_.get()), "writing to the device");
    finish();
  }

  void read(void* memory, std::span<std::byte> bytes) override {
    check(api().download(bytes.data(), memory, bytes.size(), stream_.get()),
          "reading from the device");
    finish();
  }

  void finish() override { check(api().synchronize(stream_.get()), "running kernels"); }

  void enqueue(const EntryPoint& kernel, Grid grid, std::span<const Argument> arguments) override {
    std::array<const void*, most_arguments> pointers{};
    for (std::size_t i = 0; i < arguments.size(); ++i) pointers.at(i) = arguments[i].data();
    void* stream = (aside() ? second_stream_ : stream_).get();
    const Function& function = prepared(kernel, grid);
    if (function.early) {
      static const cuda::ConfiguredLaunch start = driver().library["cuLaunchKernelEx"];
      select();
      const cuda::LaunchConfiguration configuration = {{grid.groups, grid.replicas, 1},
                                                       {grid.group_size, 1, 1},
                                                       grid.scratch,
                                                       stream,
                                                       &cuda::launch_early,
                                                       1};
      check(start(&configuration, function.handle, pointers.data(), nullptr), "launching a kernel");
      return;
    }
    check(api().launch(function.handle, grid.groups, grid.replicas, 1, grid.group_size, 1, 1,
                       grid.scratch, stream, pointers.data(), nullptr),
          "launching a kernel");
  }

  std::shared_ptr<void> recorded_event() {
    void* handle = nullptr;
    check(api().create_event(&handle, 0), "timing a kernel");
    std::shared_ptr<void> event(handle, driver().destroy_event);
    check(api().record_event(handle, stream_.get()), "timing a kernel");
    return event;
  }

  Timer enqueue_timed(const EntryPoint& kernel, Grid grid,
                      std::span<const Argument> arguments) override {
    prepared(kernel, grid);
    const std::shared_ptr<void> start = recorded_event();
    enqueue(kernel, grid, arguments);
    return [start, end = recorded_event()] {
      float milliseconds = 0;
      check(driver().milliseconds_between(&milliseconds, start.get(), end.get()),
            "timing a kernel");
      return milliseconds / 1e3;
    };
  }

  cuda::Target target_;
  Handle context_;
  Handle stream_, second_stream_, mark_;
  std::map<Program, Module> modules_;
  u32 unit_scratch_ = 0;  ///< Of the last launch that had any.
};

}  // namespace

std::vector<DeviceInfo> cuda_devices() {
  int count = 0;
  check(driver().device_count(&count), "counting devices");
  if (count == 0) throw ResourceError("NVIDIA's driver sees no GPU");

  std::vector<DeviceInfo> devices;
  for (int index = 0; index < count; ++index) {
    const int device = device_at(index);
    const cuda::Target target = target_of(device);
    const int driver_version = target.driver_version;
    const int compiler_version = cuda::nvrtc_version(target);
    if (!cuda::driver_runs(driver_version, compiler_version)) {
      throw ResourceError(
          fmt::format("the driver runs CUDA {}, but NVRTC is {}. Update the driver, or set "
                      "LOCKSTEP_NVRTC to an older NVRTC",
                      dotted(driver_version), dotted(compiler_version)));
    }
    std::array<char, 256> name{};
    std::size_t memory = 0;
    check(driver().device_name(name.data(), name.size() - 1, device), "querying a device");
    check(driver().device_memory(&memory, device), "querying a device");
    devices.push_back(
        {.backend = Backend::cuda,
         .index = index,
         .name = name.data(),
         .driver =
             fmt::format("CUDA {}, NVRTC {}", dotted(driver_version), dotted(compiler_version)),
         .gpu = true,
         .memory = memory,
         .largest_buffer = memory,
         .compute_units = static_cast<u32>(attribute_of(device, cuda::device_multiprocessors)),
         .largest_group = static_cast<u32>(attribute_of(device, cuda::device_largest_block)),
         .local_memory =
             static_cast<u32>(attribute_of(device, cuda::device_largest_shared_memory))});
  }
  return devices;
}

std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info) {
  return std::make_unique<CudaDevice>(info);
}

}  // namespace lockstep
