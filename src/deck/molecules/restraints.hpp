// The restraints that a topology has in each stage, and the structure that restraints refer to.
#pragma once

#include "deck/sections.hpp"
#include "formats/molecule_files.hpp"

namespace lockstep {

/// Stages with the same `defines` share a set. One with none has set 0, which is the system's.
u32 restraint_set_of(const Node& deck, std::size_t stage);

bool differ_only_in_restraints(const TopologyFile& one, const TopologyFile& other);

/// Reads a GROMACS topology again for each set of stages, and adds the restraints that it then has
/// to `file`. Throws InputError if anything else changes.
void add_stage_restraints(TopologyFile& file, const std::filesystem::path& path,
                          const GromacsOptions& options, const SystemContext& context,
                          Problems& problems);

/// Refuses `defines` in a stage, for a system that has no GROMACS topology.
void refuse_stage_defines(const Node& deck);

/// A hash of the restraints of each set but 0.
std::map<u32, u64> restraint_set_hashes(const Topology& topology);

/// Gives the system the reference positions in `system.reference`. Throws InputError.
void read_reference_positions(System& system, Node& section, const SystemContext& context);

}  // namespace lockstep
