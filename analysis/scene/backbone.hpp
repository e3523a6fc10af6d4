// The backbones of proteins and nucleic acids, and their secondary structure.
#pragma once

#include "source/trajectory.hpp"

namespace lockstep {

struct BackboneResidue {
  u32 guide = 0;  ///< The ribbon follows this atom: CA, C4', or a coarse-grained bead.
  /// These are the atoms N, C and O, if the residue has all of them.
  std::optional<std::array<u32, 3>> peptide;
  bool nucleotide = false;
  bool proline = false;
};

/// A trace is an unbroken stretch of a chain.
using Trace = std::vector<BackboneResidue>;

enum class SecondaryStructure { coil, helix, strand };

/// Returns the residues that have a guide atom, in order.
std::vector<BackboneResidue> backbone_residues(const Contents& contents);

/// Splits the residues wherever a chain ends, or has a gap. Molecules must be whole.
std::vector<Trace> traces_of(std::span<const BackboneResidue> residues, const Snapshot& frame,
                             std::span<const u32> chain_of);

/// Returns the structure of each residue of each trace, from the hydrogen bonds of the backbone.
/// These are the rules for alpha helices and ladders of Kabsch and Sander, Biopolymers 22, 2577
/// (1983).
std::vector<std::vector<SecondaryStructure>> secondary_structure(const std::vector<Trace>& traces,
                                                                 const Snapshot& frame);

}  // namespace lockstep
