#pragma once

#include "step/cluster_list.hpp"
#include "step/pair_forces.hpp"

namespace lockstep {

PairLoader over_clusters(DeviceState& state, const ClusterList& list);

}  // namespace lockstep
