#pragma once

#include <vector>

#include "device/buffer.hpp"
#include "model/topology.hpp"
#include "neighbor/triples/host.hpp"

namespace lockstep {

/// The atoms of a triple, with its lead first. The lead stands in for those that it lacks.
using TripleIds = std::array<u32, 3>;

/// Puts every atom into one triple, with others that are at most two bonds from its lead. A virtual
/// site that has the charge of a lead, as in four-point water, takes that lead's place.
std::vector<TripleIds> group_in_triples(const Topology& topology, u32 atoms);

/// What the lists of a run have come to need. The factors are over the room for a uniform fluid.
struct Crowding {
  double tile_atoms = 1, rows = 1, candidates = 1, halo = 1, capacity = 1;
  float radius = 0;  ///< Of a triple.
};

/// A topology's triples on a device. They outlast the lists.
struct Triples {
  /// `has_lennard_jones` is by id.
  Triples(Device& device, const Topology& topology, const std::vector<bool>& has_lennard_jones);

  u32 count = 0;
  u32 entry_kinds = 0;  ///< A bit for each TripleKind that a list of them may have.
  Buffer<u32> leads;    ///< Their ids.
  Buffer<kernel::host::Triple> by_lead;
  Buffer<kernel::host::TriplePartner> partners;
  Crowding crowding;
};

}  // namespace lockstep
