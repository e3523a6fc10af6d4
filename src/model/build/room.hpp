// How much of the host's memory a system takes. The figures are fits to the peak resident size of
// runs on argon, a salt, water, polymers and two solvated proteins.
#pragma once

#include "model/topology.hpp"

namespace lockstep {

struct SystemSize {
  double atoms = 0;
  double neighbors = 0;       ///< Within the cutoff of each atom.
  double topology_bytes = 0;  ///< For each atom.
};

/// Gives the bytes of a topology, for each of its atoms.
double topology_bytes_per_atom(const Topology& topology, std::size_t atoms);

/// Gives the bytes that reading a deck takes, for each atom.
double set_up_bytes_per_atom(const SystemSize& size);

/// Throws ResourceError if the job has too little memory for so many bytes. `what` begins the
/// message, as in "1000 atoms". Other ranks need as much, less `extra`.
void require_memory(double bytes, const std::string& what, double extra = 0);

/// Throws InputError for more atoms than ids can number, and ResourceError if the job has too
/// little memory to set them up.
void require_room_to_set_up(const SystemSize& size);

}  // namespace lockstep
