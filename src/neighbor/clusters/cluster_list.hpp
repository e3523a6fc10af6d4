#pragma once

#include "neighbor/cell_sort.hpp"
#include "neighbor/list_geometry.hpp"
#include "neighbor/neighbor_search.hpp"

namespace lockstep {

/// The CPU's half list of cluster pairs, in the format of kernels/neighbor/cpu/cluster_layout.hpp,
/// and the room for the sums over it.
class ClusterList final : public NeighborSearch {
 public:
  ClusterList(DeviceState& state, const std::vector<ListGeometry>& geometries, double cutoff);

  void rebuild(u32 elapsed) override;
  const Buffer<u32>& cell_starts() const override { return sort_.cell_starts(); }
  std::optional<Tuning> grow(const kernel::Flags& flags) override;
  /// Without the pairs beyond the list radius, which only share their clusters with nearer ones.
  std::vector<std::pair<u32, u32>> listed_pairs(u32 replica) const override;

  /// The first slots of two clusters, within their replica.
  struct ClusterPair {
    u32 own, other;
    bool awake;
  };
  /// Each pair once, and each cluster with itself. This is for tests, and waits.
  std::vector<ClusterPair> cluster_pairs(u32 replica) const;
  u32 cluster_atoms() const { return kernel::cluster_atoms_for(state_.device.info().vector_lanes); }

  /// Calls a kernel with CLUSTER_PAIRS_PARAMETERS. `rest` are those from the table on.
  template <class... Rest>
  void launch(const Kernel<kernel::host::ClusterPairsSignature>& kernel,
              const Rest&... rest) const {
    state_.launch(kernel, shape_.parts, sort_.cell_starts(), parts_, rows_, entries_, shape_,
                  windows_, sums_, spills_, rest...);
  }

  /// Must follow each walk. If ranks compute each pair once, it sends the sums for ghosts to their
  /// owners.
  void send_sums_back() const;

 private:
  u32 block_clusters() const { return kernel::block_atoms / cluster_atoms(); }
  /// Makes room for at least this mean length of a part's rows, and this many blocks in a window.
  void reserve(double row_length, double window_blocks);

  DeviceState& state_;
  CellSort sort_;
  Kernel<kernel::host::BuildClustersSignature> build_;
  Kernel<kernel::host::AssignDutiesSignature> assign_{state_.device, common_program(),
                                                      "assign_duties"};
  Kernel<kernel::host::CollectSumsSignature> collect_{state_.device, common_program(),
                                                      "collect_sums", 1};
  Kernel<kernel::host::GhostSumsSignature> pack_{state_.device, common_program(), "pack_sums", 1},
      add_{state_.device, common_program(), "add_sums", 1};
  kernel::ClusterShape shape_;
  Buffer<kernel::ClusterPart> parts_;
  Buffer<kernel::ClusterRow> rows_;
  Buffer<kernel::BlockSums> sums_;
  Buffer<u32> duties_{state_.device, state_.domain.split() ? rows_.size() : 0};
  Buffer<u32> entries_{state_.device, 0};
  Buffer<i32> windows_{state_.device, 0};
  Buffer<kernel::BlockSums> spills_{state_.device, 0};
};

}  // namespace lockstep
