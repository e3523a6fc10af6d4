#include "device/opencl/opencl_device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "device/crash_notice.hpp"
#include "device/opencl/kernels.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

using opencl::loader;
using opencl::Owned;
using opencl::text_of;
using opencl::value_of;

/// The handles that a clGet...IDs function lists. An error there means none.
template <class Object, class Query, class... Subjects>
std::vector<Object> listed(Query query, Subjects... subjects) {
  cl_uint count = 0;
  if (query(subjects..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Object> handles(count);
  opencl::check(query(subjects..., count, handles.data(), nullptr), "listing devices");
  return handles;
}

std::vector<cl_device_id> ask_drivers() {
  const CrashNotice on_crash(
      "An OpenCL driver crashed while it listed its devices.\n"
      "  Repair or remove it, or run with --backend cpu or --backend cuda.\n");
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : listed<cl_platform_id>(loader().platforms)) {
    const auto own =
        listed<cl_device_id>(loader().devices, platform, cl_device_type{CL_DEVICE_TYPE_ALL});
    devices.insert(devices.end(), own.begin(), own.end());
  }
  return devices;
}

const std::vector<cl_device_id>& all_devices() {
  static const std::vector<cl_device_id> devices = ask_drivers();
  return devices;
}

Owned<cl_context> new_context(cl_device_id device) {
  cl_int status = CL_SUCCESS;
  Owned<cl_context> context(loader().create_context(nullptr, 1, &device, nullptr, nullptr, &status),
                            loader().release_context);
  opencl::check(status, "opening the device");
  return context;
}

Owned<cl_command_queue> new_queue(cl_context context, cl_device_id device, bool timed) {
  cl_int status = CL_SUCCESS;
  Owned<cl_command_queue> queue(
      loader().create_queue(context, device, timed ? CL_QUEUE_PROFILING_ENABLE : 0, &status),
      loader().release_queue);
  opencl::check(status, "creating a queue");
  return queue;
}

cl_mem buffer_of(void* memory) { return static_cast<cl_mem>(memory); }

class OpenClDevice final : public Device {
 public:
  OpenClDevice(const DeviceInfo& info, OpenClFeatures features)
      : Device(info),
        device_(all_devices().at(static_cast<std::size_t>(info.index))),
        context_(new_context(device_)),
        queue_(new_queue(context_.get(), device_, false)),
        second_queue_(new_queue(context_.get(), device_, false)),
        kernels_(context_.get(), device_, info, features) {}

  // A driver's threads must not be at work when the program ends.
  ~OpenClDevice() override {
    loader().finish(second_queue_.get());
    loader().finish(queue_.get());
  }

  void copy(void* from, void* to, std::size_t bytes) override {
    opencl::check(loader().copy(queue_.get(), buffer_of(from), buffer_of(to), 0, 0, bytes, 0,
                                nullptr, nullptr),
                  "copying on the device");
  }

  void clear(void* memory, std::size_t bytes) override {
    const cl_uint zero = 0;
    opencl::check(loader().fill(queue_.get(), buffer_of(memory), &zero, sizeof(zero), 0, bytes, 0,
                                nullptr, nullptr),
                  "clearing memory");
  }

  EntryPoint load(const Program& program, const std::string& kernel) override {
    return kernels_.load(program, kernel);
  }

  void flush() override { opencl::check(loader().flush(queue_.get()), "starting kernels"); }

  // OpenCL has no call for it, but drivers pin a buffer of the host's while it is mapped.
  Handle allocate_pinned(std::size_t bytes) override {
    cl_int status = 0;
    const std::shared_ptr<std::remove_pointer_t<cl_mem>> buffer(
        loader().create_buffer(context_.get(), CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status),
        loader().release_buffer);
    opencl::check(status, "pinning memory");
    void* mapped = loader().map(queue_.get(), buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                bytes, 0, nullptr, nullptr, &status);
    opencl::check(status, "pinning memory");
    return {mapped, [buffer, queue = queue_.get()](void* memory) {
              loader().unmap(queue, buffer.get(), memory, 0, nullptr, nullptr);
            }};
  }

 private:
  Handle try_allocate(std::size_t bytes) override {
    kernels_.forget_arguments();
    cl_mem buffer =
        loader().create_buffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    return {buffer, [](void* memory) { loader().release_buffer(buffer_of(memory)); }};
  }

  void write(void* memory, std::span<const std::byte> bytes) override {
    opencl::check(loader().write(queue_.get(), buffer_of(memory), CL_TRUE, 0, bytes.size(),
                                 bytes.data(), 0, nullptr, nullptr),
                  "writing to the device");
  }

  void read(void* memory, std::span<std::byte> bytes) override {
    opencl::check(loader().read(queue_.get(), buffer_of(memory), CL_TRUE, 0, bytes.size(),
                                bytes.data(), 0, nullptr, nullptr),
                  "reading from the device");
  }

  void finish() override { opencl::check(loader().finish(queue_.get()), "running kernels"); }

  void order_queues(bool second_waits) override {
    cl_command_queue ahead = (second_waits ? queue_ : second_queue_).get();
    cl_event handle = nullptr;
    opencl::check(loader().mark(ahead, 0, nullptr, &handle), "ordering queues");
    const Owned<cl_event> mark(handle, loader().release_event);
    opencl::check(loader().flush(ahead), "ordering queues");
    opencl::check(
        loader().await((second_waits ? second_queue_ : queue_).get(), 1, &handle, nullptr),
        "ordering queues");
  }

  void enqueue(const EntryPoint& kernel, Grid grid, std::span<const Argument> arguments) override {
    use_queue(false);
    submit(kernel, grid, arguments, nullptr);
  }

  Timer enqueue_timed(const EntryPoint& kernel, Grid grid,
                      std::span<const Argument> arguments) override {
    use_queue(true);
    cl_event handle = nullptr;
    submit(kernel, grid, arguments, &handle);
    return [event = std::shared_ptr<_cl_event>(handle, loader().release_event)] {
      const auto at = [&event](cl_profiling_info moment) {
        return value_of<cl_ulong>(loader().event_time, event.get(), moment);
      };
      return static_cast<double>(at(CL_PROFILING_COMMAND_END) - at(CL_PROFILING_COMMAND_START)) /
             1e9;
    };
  }

  /// A queue that can time its launches is slower at all of them.
  void use_queue(bool timed) {
    if (timed == timed_) return;
    finish();
    queue_ = new_queue(context_.get(), device_, timed);
    timed_ = timed;
  }

  void submit(const EntryPoint& kernel, Grid grid, std::span<const Argument> arguments,
              cl_event* event) {
    cl_kernel handle = kernels_.prepare(kernel, grid, arguments);
    const std::array<std::size_t, 2> items = {std::size_t{grid.groups} * grid.group_size,
                                              grid.replicas};
    const std::array<std::size_t, 2> group = {grid.group_size, 1};
    opencl::check(loader().launch((aside() ? second_queue_ : queue_).get(), handle, 2, nullptr,
                                  items.data(), group.data(), 0, nullptr, event),
                  "launching a kernel");
  }

  cl_device_id device_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_, second_queue_;
  bool timed_ = false;
  opencl::Kernels kernels_;
};

/// NVIDIA's driver names 48 kB of local memory for any GPU. Those of compute capability 9 have 227
/// kB, which kernels can use as kernels/opencl/prelude.h describes.
DeviceInfo with_true_limits(DeviceInfo info, OpenClFeatures features) {
  if (features == OpenClFeatures::all &&
      opencl::nvidia_generation(all_devices().at(static_cast<std::size_t>(info.index))) == 9)
    info.local_memory = 220 << 10;
  return info;
}

}  // namespace

std::vector<DeviceInfo> opencl_devices() {
  std::vector<DeviceInfo> devices;
  const auto query = loader().device_info;
  for (cl_device_id device : all_devices()) {
    auto* platform = value_of<cl_platform_id>(query, device, CL_DEVICE_PLATFORM);
    devices.push_back(
        {.backend = Backend::opencl,
         .index = static_cast<int>(devices.size()),
         .name = text_of(query, device, CL_DEVICE_NAME),
         .driver = fmt::format("{} {}", text_of(loader().platform_info, platform, CL_PLATFORM_NAME),
                               text_of(query, device, CL_DRIVER_VERSION)),
         .gpu = (value_of<cl_device_type>(query, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0,
         .memory = value_of<cl_ulong>(query, device, CL_DEVICE_GLOBAL_MEM_SIZE),
         .largest_buffer = value_of<cl_ulong>(query, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
         .compute_units = value_of<cl_uint>(query, device, CL_DEVICE_MAX_COMPUTE_UNITS),
         .largest_group =
             static_cast<u32>(value_of<std::size_t>(query, device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
         .local_memory =
             static_cast<u32>(value_of<cl_ulong>(query, device, CL_DEVICE_LOCAL_MEM_SIZE))});
  }
  if (devices.empty()) {
    throw ResourceError(
        "the OpenCL loader lists no device. Install your GPU's OpenCL driver, or pocl-opencl-icd "
        "for the CPU");
  }
  return devices;
}

std::unique_ptr<Device> open_opencl_device(const DeviceInfo& info, OpenClFeatures features) {
  return std::make_unique<OpenClDevice>(with_true_limits(info, features), features);
}

}  // namespace lockstep
