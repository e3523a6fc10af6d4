#include <fmt/format.h>

#include "app/commands.hpp"

namespace lockstep {

void devices_command(const Options& options, Json& document) {
  const DeviceInfo chosen = choose_device({});
  const std::optional<Backend> only = options.device_request().backend;
  document = {{"devices", Json::array()}, {"missing", Json::object()}};
  std::string text;
  for (const Backend backend : {Backend::cuda, Backend::opencl, Backend::cpu}) {
    if (only && only != backend) continue;
    const Inventory inventory = find_devices(backend);
    if (inventory.devices.empty()) {
      document["missing"][std::string(name_of(backend))] = inventory.why_none;
      text += fmt::format("  {:<6}  -  not available: {}\n", name_of(backend), inventory.why_none);
    }
    for (const DeviceInfo& device : inventory.devices) {
      const bool automatic = backend == chosen.backend && device.index == chosen.index;
      document["devices"].push_back({{"backend", name_of(backend)},
                                     {"index", device.index},
                                     {"name", device.name},
                                     {"driver", device.driver},
                                     {"gpu", device.gpu},
                                     {"memory", device.memory},
                                     {"compute_units", device.compute_units},
                                     {"auto", automatic}});
      text += fmt::format("{} {:<6} {:>2}  {}: {} {}, {:.0f} GB, {}\n", automatic ? '*' : ' ',
                          name_of(backend), device.index, device.name, device.compute_units,
                          device.gpu ? "compute units" : "threads",
                          static_cast<double>(device.memory) / 1e9, device.driver);
    }
  }
  if (!options.json)
    fmt::print(
        "{}\n* is what --backend auto takes. Choose another with --backend NAME --device "
        "N.\n'lockstep doctor' says how to get a missing one.\n",
        text);
}

}  // namespace lockstep
