// The parameters of the kernels that sum over pairs of clusters. A work item is a part.
#pragma once

#include "neighbor/cpu/cluster_layout.hpp"

/// A part leaves the sums for its own atoms in `sums`, and those for the atoms ahead of it in its
/// stretch of `spills`. `windows` has a stretch for each thread.
#define CLUSTER_PAIRS_PARAMETERS                                                          \
  MOTION_PARAMETERS, IN(u32, cell_starts), IN(ClusterPart, parts), OUT(ClusterRow, rows), \
      OUT(u32, list), UNUSED ClusterShape shape, OUT(i32, windows), OUT(BlockSums, sums), \
      OUT(BlockSums, spills), ENTRY_PARAMETERS, TALLY_PARAMETERS
#define CLUSTER_PAIRS_ARGUMENTS                                                                    \
  MOTION_ARGUMENTS, cell_starts, parts, rows, list, shape, windows, sums, spills, ENTRY_ARGUMENTS, \
      TALLY_ARGUMENTS

#define COLLECT_SUMS_PARAMETERS                                                            \
  IN(Replica, replicas), IN(ClusterPart, parts), ClusterShape shape, OUT(BlockSums, sums), \
      IN(BlockSums, spills)
#define GHOST_SUMS_PARAMETERS u32 count, IN(u32, slots), OUT(BlockSums, sums), OUT(u32, words)
