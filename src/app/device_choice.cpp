#include "app/device_choice.hpp"

#include <fmt/core.h>

#include "core/errors.hpp"
#include "step/memory_need.hpp"

namespace lockstep {

std::unique_ptr<Device> open_tested_device(const Options& options) {
  for (DeviceRequest request = options.device_request();;) {
    std::unique_ptr<Device> device = open_device(request);
    const DeviceInfo& info = device->info();
    try {
      require_self_test(*device);
    } catch (const ResourceError& error) {
      if (request.backend || request.index || info.backend == Backend::cpu) throw;
      fmt::print(stderr, "warning: {}\n", error.what());
      request.shunned.emplace_back(info.backend, info.index);
      continue;
    }
    const std::string threads =
        info.backend == Backend::cpu
            ? fmt::format(", {} thread{}", info.compute_units, info.compute_units == 1 ? "" : "s")
            : "";
    fmt::print(stderr, "Back end: {} on {}{}{}\n", name_of(info.backend), info.name, threads,
               request.backend ? "" : " (auto: the fastest kind of device here)");
    return device;
  }
}

std::vector<DeviceRequest> listed_devices(Options options) {
  std::vector<DeviceRequest> requests;
  if (options.backends.empty() && !options.device) {
    for (const Backend backend : {Backend::cuda, Backend::opencl, Backend::cpu}) {
      for (const DeviceInfo& device : find_devices(backend).devices)
        requests.push_back({backend, device.index, options.threads});
    }
    return requests;
  }
  if (options.backends.empty()) options.backends = {"auto"};
  for (const std::string& backend : options.backends) {
    options.backend = backend;
    DeviceRequest& request = requests.emplace_back(options.device_request());
    const DeviceInfo chosen = choose_device(request);
    request.backend = chosen.backend;
    request.index = chosen.index;
  }
  return requests;
}

DeckContext context_for_device(const Options& options) {
  if (options.backend == "reference") return {};
  return {.admit = [request = options.device_request()](double atoms, double neighbors) {
    // Any device holds so few pairs, and a fault in the deck should not wait for a driver.
    if (atoms * (neighbors + 100) > 1e7) require_room_on(choose_device(request), atoms, neighbors);
  }};
}

}  // namespace lockstep
