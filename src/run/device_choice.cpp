#include "run/device_choice.hpp"

#include <fmt/format.h>

#include "device/cpu/cpu_device.hpp"
#include "lockstep/errors.hpp"
#include "run/known_cases.hpp"
#include "state/memory_need.hpp"

namespace lockstep {

std::optional<Backend> backend_named(std::string_view name) {
  for (const Backend backend : {Backend::cuda, Backend::opencl, Backend::cpu}) {
    if (name == name_of(backend)) return backend;
  }
  return std::nullopt;
}

std::unique_ptr<Device> open_tested_device(DeviceRequest request, FrontEnd& front_end) {
  for (;;) {
    std::unique_ptr<Device> device = open_device(request);
    const DeviceInfo& info = device->info();
    try {
      require_self_test(*device);
      const std::string threads =
          info.backend == Backend::cpu
              ? fmt::format(", {} thread{}", info.compute_units, info.compute_units == 1 ? "" : "s")
              : "";
      front_end.note(
          fmt::format("Back end: {} on {}{}{}\n", name_of(info.backend), info.name, threads,
                      request.backend ? "" : " (auto: the fastest kind of device here)"));
      return device;
    } catch (const ResourceError& error) {
      if (request.backend || request.index || info.backend == Backend::cpu) throw;
      front_end.warning(error.what());
      request.shunned.emplace_back(info.backend, info.index);
    }
  }
}

DeviceRequest device_for_rank(std::span<const DeviceRequest> listed, const World* world) {
  const u32 local_rank = world != nullptr ? world->local_rank() : 0;
  DeviceRequest request = listed[local_rank % listed.size()];
  if (world == nullptr) return request;

  const DeviceInfo best = choose_device(request);
  if (best.backend == Backend::cpu && request.threads == 0)
    request.threads = static_cast<int>(std::min(usable_cores(), best.compute_units));
  if (!best.gpu || request.index) return request;
  std::vector<DeviceInfo> gpus = find_devices(best.backend).devices;
  std::erase_if(gpus, [](const DeviceInfo& device) { return !device.gpu; });
  std::ranges::stable_sort(gpus, std::greater(), &DeviceInfo::compute_units);
  std::size_t turn = 0;
  for (u32 earlier = 0; earlier < local_rank; ++earlier)
    turn += listed[earlier % listed.size()].backend == request.backend;
  request.backend = best.backend;
  request.index = gpus[turn % gpus.size()].index;
  return request;
}

DeckContext context_for_device(const DeviceRequest& request, u32 ranks, bool first) {
  return {.admit = [ranks, first, request](const SystemSize& size) {
    // A small system fits on any device, so its deck is checked without loading a driver.
    if (size.atoms * (size.neighbors + 100) > 1e7)
      require_room_on(choose_device(request), size, ranks, first);
  }};
}

}  // namespace lockstep
