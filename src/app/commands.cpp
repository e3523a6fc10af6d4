#include "app/commands.hpp"

#include <fmt/core.h>

namespace lockstep {

DeviceRequest Options::device_request() const {
  DeviceRequest request{std::nullopt, device, threads};
  for (const Backend known : {Backend::cuda, Backend::opencl, Backend::cpu}) {
    if (backend == name_of(known)) request.backend = known;
  }
  return request;
}

Deck Options::read_deck() const {
  Deck result = lockstep::read_deck(deck, overrides);
  for (const std::string& warning : result.warnings) fmt::print(stderr, "warning: {}\n", warning);
  return result;
}

std::string json_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::unique_ptr<Device> open_announced_device(const Options& options) {
  std::unique_ptr<Device> device = open_device(options.device_request());
  const DeviceInfo& info = device->info();
  const std::string threads =
      info.backend == Backend::cpu
          ? fmt::format(", {} thread{}", info.compute_units, info.compute_units == 1 ? "" : "s")
          : "";
  fmt::print(stderr, "Back end: {} on {}{}{}\n", name_of(info.backend), info.name, threads,
             options.backend == "auto" ? " (auto: the fastest kind of device here)" : "");
  return device;
}

}  // namespace lockstep
