// Chains, insertion codes and segments, as trajectories and checkpoints store them.
#pragma once

#include "formats/hdf5_reader.hpp"
#include "model/topology.hpp"

namespace lockstep {

inline constexpr std::array chain_label_names = {"chain", "insertion", "segment"};

/// Returns each of those datasets that is not blank, with its name. It has a text for each atom.
std::vector<std::pair<std::string, std::vector<std::string>>> chain_label_datasets(
    std::span<const AtomLabel> labels);

/// Reads those datasets whose paths begin with `prefix`. Throws InputError if one does not fit.
void read_chain_labels(const hdf5::Reader& file, const std::string& prefix,
                       std::span<AtomLabel> labels);

}  // namespace lockstep
