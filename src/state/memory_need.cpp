#include "state/memory_need.hpp"

#include <fmt/format.h>

#include "core/job_limits.hpp"
#include "lockstep/errors.hpp"
#include "state/device_state.hpp"

namespace lockstep {
namespace {

// The atoms are there three times: now, spare and in the snapshot.
constexpr double state_bytes = 3 * (sizeof(kernel::Position) + sizeof(kernel::FinePosition) +
                                    sizeof(kernel::Velocity) + sizeof(kernel::Image)) +
                               sizeof(kernel::ReferencePosition) + sizeof(kernel::Force) +
                               2 * sizeof(u32);

/// The first rank has the model and the topology, gathers all atoms, and writes frames.
double whole_bytes_per_atom(const SystemSize& size) {
  return set_up_bytes_per_atom(size) + 150 + (size.topology_bytes > 0 ? 150 : 0);
}

// Each of several ranks has a few tables with a word for every atom of a molecular system.
constexpr double table_bytes_per_atom = 24;

/// Refuses only what no list and no skin would let the device hold.
void require_buffers(const DeviceInfo& device, double atoms, double neighbors) {
  const double least = atoms * (state_bytes + 2 * neighbors);
  // A skin, and room for the longest row, make a list about two and a half times as long.
  const double usual = least + 3 * atoms * neighbors;
  const auto memory = static_cast<double>(device.memory);
  if (least > memory) {
    throw ResourceError(
        fmt::format("{:.0f} atoms with {:.0f} neighbours each need about {}, and {} has {}. Use "
                    "fewer atoms, a shorter cutoff or another device",
                    atoms, neighbors, gigabytes(usual), device.name, gigabytes(memory)));
  }
  const double array = atoms * sizeof(kernel::Force);
  if (array > static_cast<double>(device.largest_buffer)) {
    throw ResourceError(fmt::format(
        "{:.0f} atoms need a buffer of {}, and {} allows {}. Use fewer atoms or another device",
        atoms, gigabytes(array), device.name,
        gigabytes(static_cast<double>(device.largest_buffer))));
  }
}

}  // namespace

void require_room_on(const DeviceInfo& device, const SystemSize& size, u32 ranks, bool first) {
  const bool native = device.backend == Backend::cpu;
  if (!native) require_buffers(device, size.atoms / ranks, size.neighbors);
  // The buffers of a device that is no GPU are the host's memory too.
  const double buffers = device.gpu ? 0 : 290 + (native ? 0.33 : 2) * size.neighbors;
  const double whole = first ? size.atoms * whole_bytes_per_atom(size) : 0;
  const double tables = ranks > 1 && size.topology_bytes > 0 ? table_bytes_per_atom : 0;
  require_memory(whole + size.atoms * ((80 + buffers) / ranks + tables),
                 fmt::format("{}{:.0f} atoms with {:.0f} neighbours each",
                             ranks == 1 ? ""
                             : first    ? "on the first rank, "
                                        : "on this rank, ",
                             size.atoms, size.neighbors),
                 ranks > 1 ? whole : 0);
}

}  // namespace lockstep
