#include "model/build/room.hpp"

#include <fmt/format.h>

#include "core/job_limits.hpp"
#include "lockstep/errors.hpp"
#include "model/system.hpp"

namespace lockstep {

double topology_bytes_per_atom(const Topology& topology, std::size_t atoms) {
  const auto bytes = [](const auto&... lists) { return (std::span(lists).size_bytes() + ...); };
  return static_cast<double>(bytes(topology.labels, topology.charges, topology.bonds,
                                   topology.exclusions, topology.constraints, topology.sites,
                                   topology.terms)) /
         static_cast<double>(std::max<std::size_t>(atoms, 1));
}

// Lists that grow, and the words of its hash, make a topology take three times its own room.
double set_up_bytes_per_atom(const SystemSize& size) { return 85 + 3 * size.topology_bytes; }

void require_memory(double bytes, const std::string& what, double extra) {
  // A need varies by a tenth with the threads and the output, and what may fit is let through.
  const MemoryLimit limit = job_memory(0.9 * extra);
  if (0.9 * bytes <= limit.bytes) return;
  throw ResourceError(
      fmt::format("{} need about {} of memory, and {}. Use fewer atoms, or ask for more memory",
                  what, gigabytes(bytes), limit.text));
}

void require_room_to_set_up(const SystemSize& size) {
  if (size.atoms > static_cast<double>(most_atoms)) {
    throw InputError(
        fmt::format("that makes {:.0f} atoms, and the limit is {}", size.atoms, most_atoms));
  }
  const double bytes = size.atoms * set_up_bytes_per_atom(size);
  require_memory(bytes, fmt::format("just to be set up, {:.0f} atoms", size.atoms), bytes);
}

void require_room_for_atoms(double count) { require_room_to_set_up({count}); }

}  // namespace lockstep
