#pragma once

#include <optional>

#include "neighbor/list_geometry.hpp"
#include "neighbor/triples/triples.hpp"
#include "state/device_state.hpp"

namespace lockstep {

/// The threads and the local memory of the groups that work on a list of triples.
struct TripleGroups {
  TripleGroups(const DeviceInfo& device, const Tuning& tuning);

  u32 build_threads, force_threads;
  u32 per_unit;     ///< The force kernel's groups that a compute unit runs at once.
  u32 build_bytes;  ///< That a group may have.
  u32 force_bytes;
  u32 spare_bytes;  ///< That the force kernel should leave to the launches beside it.
};

/// The local memory that the build takes.
u32 build_bytes_for(const kernel::host::TripleRoom& room, u32 threads);

/// Cuts the box into the largest bricks whose blocks fit the groups, and that give each compute
/// unit as many. A brick must see only one image of each atom, so a narrow box gets a ring instead.
/// The result is empty if nothing fits. The geometries must have tiles.
std::optional<kernel::host::TripleRoom> plan_triple_room(
    const DeviceState& state, const std::vector<ListGeometry>& geometries, const Triples& triples,
    const TripleGroups& groups);

}  // namespace lockstep
