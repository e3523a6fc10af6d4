#include "device/cpu/cpu_device.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "core/environment.hpp"
#include "core/job_limits.hpp"
#include "cpu/instruction_sets.hpp"
#include "device/cpu/thread_pool.hpp"

namespace lockstep {
namespace {

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name"))
      return line.substr(std::min(line.size(), line.find(':') + 2));
  }
  return "CPU";
}

/// Runs each launch at once, so there is never anything to wait for.
class CpuDevice final : public Device {
 public:
  explicit CpuDevice(const DeviceInfo& info)
      : Device(info),
        kernels_(kernel::instruction_sets().at(static_cast<std::size_t>(info.index)).kernels) {}

  void copy(void* from, void* to, std::size_t bytes) override {
    share_bytes(bytes, [=](u64 first, u64 count) {
      std::memcpy(static_cast<std::byte*>(to) + first, static_cast<std::byte*>(from) + first,
                  count);
    });
  }
  void clear(void* memory, std::size_t bytes) override {
    share_bytes(bytes, [=](u64 first, u64 count) {
      std::memset(static_cast<std::byte*>(memory) + first, 0, count);
    });
  }

  EntryPoint load(const Program& /*program*/, const std::string& kernel) override {
    return {reinterpret_cast<void*>(kernels_.at(kernel)), info().largest_group};
  }

 private:
  Handle try_allocate(std::size_t bytes) override {
    // Linux grants more than the job may use, and kills the process once it does.
    if (allocated() + bytes > info().memory) return nullptr;
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t huge_page = 2 << 20;
    const std::size_t alignment = bytes < huge_page ? cache_line : huge_page;
    void* start = std::aligned_alloc(alignment, round_up(bytes, alignment));
#ifdef MADV_HUGEPAGE
    // Only a hint, which spares most misses in the table of pages. A refusal does no harm.
    if (start != nullptr && alignment == huge_page) madvise(start, bytes, MADV_HUGEPAGE);
#endif
    return {start, [](void* memory) { std::free(memory); }};
  }

  void write(void* memory, std::span<const std::byte> bytes) override {
    std::ranges::copy(bytes, static_cast<std::byte*>(memory));
  }
  void read(void* memory, std::span<std::byte> bytes) override {
    std::copy_n(static_cast<const std::byte*>(memory), bytes.size(), bytes.begin());
  }
  void finish() override {}

  template <class Work>
  void share_bytes(u64 bytes, Work work) {
    constexpr u64 piece = 1 << 15;
    threads_.share(divide_up(bytes, piece), [&](u64 first, u64 last) {
      work(first * piece, std::min(last * piece, bytes) - first * piece);
    });
  }

  void enqueue(const EntryPoint& entry, Grid grid, std::span<const Argument> arguments) override {
    std::array<const void*, most_arguments> pointers{};
    for (std::size_t i = 0; i < arguments.size(); ++i) pointers.at(i) = arguments[i].data();
    const auto run = reinterpret_cast<kernel::CpuKernel>(entry.handle);
    const u64 groups = u64{grid.groups} * grid.replicas;
    threads_.share(groups, [&](u64 group, u64 last) {
      while (group < last) {
        const auto first = static_cast<u32>(group % grid.groups);
        const auto count = static_cast<u32>(std::min<u64>(last - group, grid.groups - first));
        run({first * grid.group_size, (first + count) * grid.group_size,
             static_cast<u32>(group / grid.groups)},
            pointers.data());
        group += count;
      }
    });
  }

  const kernel::CpuKernels& kernels_;
  ThreadPool threads_{info().compute_units};
};

}  // namespace

u32 usable_cores() { return job_cores(static_cast<u32>(omp_get_num_procs())); }

std::vector<DeviceInfo> cpu_devices() {
  const auto memory = static_cast<u64>(job_memory().bytes);
  const u32 threads = std::min(static_cast<u32>(omp_get_max_threads()),
                               environment("OMP_NUM_THREADS") ? 4096 : usable_cores());
  const std::string processor = processor_name();
  std::vector<DeviceInfo> devices;
  for (const kernel::InstructionSet& set : kernel::instruction_sets()) {
    devices.push_back({.backend = Backend::cpu,
                       .index = static_cast<int>(devices.size()),
                       .name = fmt::format("{} ({})", processor, set.name),
                       .driver = "native",
                       .memory = memory,
                       .largest_buffer = memory,
                       .compute_units = threads,
                       .largest_group = 32,
                       .vector_lanes = set.lanes});
  }
  return devices;
}

std::unique_ptr<Device> open_cpu_device(DeviceInfo info, int threads) {
  if (threads > 0) info.compute_units = static_cast<u32>(threads);
  return std::make_unique<CpuDevice>(info);
}

}  // namespace lockstep
