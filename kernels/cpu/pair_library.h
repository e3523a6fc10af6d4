/* What the kernels that walk pairs of clusters share, each file after those that it uses. */

// clang-format off
#include "cpu/lanes.h"
#include "cpu/records.h"
#include "cpu/entry.h"
#include "cpu/packing.h"
#include "cpu/cluster_lanes.h"
#include "cpu/cluster_window.h"
#include "cpu/cluster_walk.h"
#include "cpu/coefficient_table.h"
#include "cpu/pair_forces.h"
#include "cpu/tallies.h"
// clang-format on
