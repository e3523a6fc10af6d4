#include "step/memory_need.hpp"

#include <fmt/format.h>

#include "lockstep/errors.hpp"
#include "model/system.hpp"
#include "step/device_state.hpp"

namespace lockstep {

void require_room_on(const DeviceInfo& device, double atoms, double neighbors) {
  // The atoms are there three times: now, spare and in the snapshot.
  constexpr double state = 3 * (sizeof(kernel::Position) + sizeof(kernel::FinePosition) +
                                sizeof(kernel::Velocity) + sizeof(kernel::Image)) +
                           sizeof(kernel::Anchor) + sizeof(kernel::Force) + 2 * sizeof(u32);
  // The host has the model, and two forms of a frame.
  const double shared = device.gpu ? 0 : 3 * sizeof(Atom);
  const double entry = device.backend == Backend::cpu ? 0.5 : 2;
  const double least = atoms * (state + shared + entry * neighbors);
  // A skin, and room for the longest row, make a list about two and a half times as long.
  const double usual = least + 1.5 * atoms * entry * neighbors;
  const auto memory = static_cast<double>(device.memory);
  if (least > memory) {
    throw ResourceError(
        fmt::format("{:.0f} atoms with {:.0f} neighbours each need about {:.1f} GB, and {} has "
                    "{:.1f} GB. Use fewer atoms, a shorter cutoff or another device",
                    atoms, neighbors, usual / 1e9, device.name, memory / 1e9));
  }
  const double array = atoms * sizeof(kernel::Force);
  if (array > static_cast<double>(device.largest_buffer)) {
    throw ResourceError(fmt::format(
        "{:.0f} atoms need a buffer of {:.1f} GB, and {} allows {:.1f} GB. Use fewer atoms or "
        "another device",
        atoms, array / 1e9, device.name, static_cast<double>(device.largest_buffer) / 1e9));
  }
}

}  // namespace lockstep
