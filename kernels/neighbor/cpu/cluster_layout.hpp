// The data that the host shares with the CPU's kernels for pairs of clusters.
//
// A cluster is the atoms of a few consecutive slots, and a block is the clusters of 16. The slots
// of a replica form a cycle. A cluster's row of the list names its neighbours in the half of the
// cycle ahead of it, so each pair is listed once. The blocks are cut into parts, and a thread takes
// a part at a time.
#pragma once

#include "cpu/language.hpp"

namespace lockstep::kernel {

constexpr u32 block_atoms = 16;

/// A vector holds pairs of two clusters. Without vectors, a cluster is one atom.
constexpr u32 cluster_atoms_for(u32 lanes) { return lanes < 4 ? 1 : 4; }

/// The words of a thread's window for each block: ten for an atom, and four sums for each lane of
/// each cluster.
constexpr u32 window_words_for(u32 lanes) {
  return block_atoms * (10 + 4 * lanes / cluster_atoms_for(lanes));
}

/// An entry is a cluster's place in the window, and below that a gap: how far beyond the cutoff the
/// two clusters' nearest atoms were at the build, in whole gap units.
constexpr u32 gap_bits = 6;
constexpr u32 widest_gap = (1u << gap_bits) - 1;

/// The rows of a part lie one after the other. The first `awake` entries of a row are those whose
/// clusters may have closed their gap.
///
/// A row with excluded pairs has `masks` words after its entries, with a bit for each such pair:
/// those within the cluster, and then those of each of its first entries, which never sleep.
struct ClusterRow {
  u32 awake;
  u32 length : 30;
  u32 foreign : 1;  ///< The pairs within its cluster are other ranks' work.
  u32 ragged : 1;   ///< It meets a cluster that is not full.
  u32 masks;
};

/// In blocks.
struct alignas(64) ClusterPart {
  u32 reach;  ///< How far ahead of a row its neighbours lie, at most.
  u32 spill;  ///< How far past the end of the part.
};

/// What the list of each replica has room for, and what its gaps mean.
struct ClusterShape {
  u64 part_entries;
  u32 parts;
  u32 blocks;
  u32 window_blocks;  ///< More than any reach.
  float gap_origin;   ///< The cutoff, with room for rounding.
  float gaps_per_length;
  u32 once;    ///< See cluster_duty.h.
  u32 halved;  ///< True if the rank has only the ghosts that its own list needs.
  Subdomain region;
  Subdomain core;  ///< The part of it that is near no atom which the rank must leave out.
};

/// Four sums for each atom of a block: three that wrap, and the bound that tells whether they did.
struct alignas(64) BlockSums {
  i32 words[3][block_atoms];
  float magnitudes[block_atoms];
};

/// Those of one atom.
constexpr u32 ghost_sum_words = 4;

/// The blocks of one part.
struct BlockRange {
  u32 begin, end;
};

constexpr u32 blocks_of(u32 atoms) { return (atoms + block_atoms - 1) / block_atoms; }

constexpr BlockRange part_range(u32 atoms, u32 parts, u32 part) {
  const u64 blocks = blocks_of(atoms);
  return {static_cast<u32>(blocks * part / parts), static_cast<u32>(blocks * (part + 1) / parts)};
}

}  // namespace lockstep::kernel

#define ASSIGN_DUTIES_PARAMETERS                                                     \
  IN(Replica, replicas), IN(Position, positions), IN(ReferencePosition, references), \
      ClusterShape shape, OUT(u32, duties)

// A work item is a part.
#define BUILD_CLUSTERS_PARAMETERS                                                           \
  Replica *replicas, IN(Position, positions), IN(ReferencePosition, references),            \
      IN(u32, cell_starts), OUT(ClusterPart, parts), OUT(ClusterRow, rows), OUT(u32, list), \
      IN(u32, duties), ClusterShape shape, EXCLUSION_PARAMETERS, u32 excluding, u32 elapsed
