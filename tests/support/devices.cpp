#include "support/devices.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "device/opencl/opencl_device.hpp"
#include "device/registry.hpp"

namespace lockstep::testing {
namespace {

using Opener = std::function<std::unique_ptr<Device>()>;

std::map<std::string, Opener> find_openers() {
  std::map<std::string, Opener> openers;
  openers["cpu_one_thread"] = [] { return open_device({Backend::cpu, 0, 1}); };
  for (const Backend backend : {Backend::cpu, Backend::opencl, Backend::cuda}) {
    for (const DeviceInfo& info : find_devices(backend).devices) {
      const char* kind = backend == Backend::opencl && info.gpu ? "_gpu" : "";
      openers[fmt::format("{}{}_{}", name_of(backend), kind, info.index)] = [info] {
        return open_device({info.backend, info.index, 2});
      };
    }
  }
  if (const Inventory opencl = find_devices(Backend::opencl); !opencl.devices.empty()) {
    DeviceInfo limited = best_device(opencl.devices);
    limited.largest_group = 16;
    limited.local_memory = 32 << 10;
    limited.largest_buffer = 384 << 10;
    openers[limited.gpu ? "opencl_gpu_limited" : "opencl_limited"] = [limited] {
      return open_opencl_device(limited, OpenClFeatures::baseline);
    };
  }
  return openers;
}

const std::map<std::string, Opener>& openers() {
  static const std::map<std::string, Opener> found = find_openers();
  return found;
}

/// Closes the devices before the drivers' own exit handlers run.
class OpenDevices : public ::testing::Environment {
 public:
  void TearDown() override { devices.clear(); }
  std::map<std::string, std::unique_ptr<Device>> devices;
};

auto* const open_devices =
    static_cast<OpenDevices*>(::testing::AddGlobalTestEnvironment(new OpenDevices));

}  // namespace

std::vector<std::string> device_names() {
  std::vector<std::string> names;
  for (const auto& [name, opener] : openers()) names.push_back(name);
  return names;
}

Device& device_named(const std::string& name) {
  std::unique_ptr<Device>& device = open_devices->devices[name];
  if (!device) device = openers().at(name)();
  return *device;
}

bool long_checks() { return std::getenv("LOCKSTEP_LONG_CHECKS") != nullptr; }

bool tries_variants(const std::string& name) {
  return !name.starts_with("opencl") || name.starts_with("opencl_gpu") || long_checks();
}

std::vector<std::string> main_device_names() {
  std::vector<std::string> names = device_names();
  std::erase_if(names, [](const std::string& name) {
    return name.ends_with("limited") && !tries_variants(name);
  });
  return names;
}

std::vector<std::string> unlimited_device_names() {
  std::vector<std::string> names = device_names();
  std::erase_if(names, [](const std::string& name) { return name.ends_with("limited"); });
  return names;
}

Device& cpu() { return device_named("cpu_0"); }

}  // namespace lockstep::testing
