// The kernels' functions for set-up code and tests, and their signatures for launches.
#pragma once

#include "cpu/language.hpp"
#include "forces/pair/cpu/cluster_parameters.hpp"

namespace lockstep::kernel::host {

// clang-format off
#include "cpu/prelude.h"
#include "parallel/halo_exchange.h"
// clang-format on

using PairForcesSignature = void(WorkItem, PAIR_FORCES_PARAMETERS);
using BuildListSignature = void(WorkItem, BUILD_LIST_PARAMETERS);
using PruneRowsSignature = void(WorkItem, PRUNE_ROWS_PARAMETERS);
using BuildTilesSignature = void(WorkItem, BUILD_TILES_PARAMETERS);
using TileForcesSignature = void(WorkItem, TILE_FORCES_PARAMETERS);
using TileStepsSignature = void(WorkItem, TILE_STEPS_PARAMETERS);
using TileTallySignature = void(WorkItem, TILE_FORCES_PARAMETERS, TALLY_PARAMETERS);
using ThreeBodySignature = void(WorkItem, THREE_BODY_PARAMETERS);
using BuildClustersSignature = void(WorkItem, BUILD_CLUSTERS_PARAMETERS);
using ClusterPairsSignature = void(WorkItem, CLUSTER_PAIRS_PARAMETERS);
using AssignDutiesSignature = void(WorkItem, ASSIGN_DUTIES_PARAMETERS);
using CollectSumsSignature = void(WorkItem, COLLECT_SUMS_PARAMETERS);
using GhostSumsSignature = void(WorkItem, GHOST_SUMS_PARAMETERS);
using CollectSignature = void(WorkItem, COLLECT_PARAMETERS);
using ScanSignature = void(WorkItem, SCAN_PARAMETERS);

}  // namespace lockstep::kernel::host
