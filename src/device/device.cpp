#include "device/device.hpp"

#include <fmt/core.h>

#include <array>

#include "core/errors.hpp"

namespace lockstep {

std::string_view name_of(Backend backend) {
  constexpr std::array names = {"cuda", "opencl", "cpu"};
  return names.at(static_cast<std::size_t>(backend));
}

Handle Device::allocate(std::size_t bytes) {
  Handle memory = bytes <= info_.largest_buffer ? try_allocate(bytes) : nullptr;
  if (!memory) {
    throw ResourceError(fmt::format("{} has no room for another {:.2f} GB; it has {:.2f} GB in all",
                                    info_.name, static_cast<double>(bytes) / 1e9,
                                    static_cast<double>(info_.memory) / 1e9));
  }
  return memory;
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
}

void Device::wait() {
  ++traffic_.waits;
  finish();
}

void Device::launch(EntryPoint kernel, Grid grid, std::span<const Argument> arguments) {
  ++traffic_.launches;
  enqueue(kernel, grid, arguments);
}

}  // namespace lockstep
