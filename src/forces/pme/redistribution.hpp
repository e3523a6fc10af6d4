#pragma once

#include <functional>

#include "forces/pme/host.hpp"
#include "state/device_state.hpp"

namespace lockstep {

inline Program mesh_runs_program() { return {"forces/pme/runs.h", {}}; }

/// One way in which the ranks share out a mesh, as this rank sees it. It lists the runs of words
/// that this rank's array has in common with each rank's array under another way.
class MeshLayout {
 public:
  using AddRun = std::function<void(u32 place, u32 length)>;
  /// It must list the words in the order in which that rank lists them for this one.
  using Overlap = std::function<void(u32 rank, const AddRun& add)>;

  /// The words of a run lie `stride` apart.
  MeshLayout(const DeviceState& state, u32 stride, const Overlap& overlap);

 private:
  friend class Redistribution;

  u32 stride_;
  /// Where the runs and the packed words of each peer begin, then this rank's own, then their end.
  Starts first_runs_ = {0}, first_words_ = {0};
  Buffer<kernel::host::MeshRun> runs_;
};

/// Takes a mesh from one layout to another. All ranks do so together.
class Redistribution {
 public:
  explicit Redistribution(const DeviceState& state) : state_(state) {}

  /// `move` is RUNS_UNPACK, or RUNS_ADD to sum the integers where the ranks' sources overlap.
  void operator()(const RawBuffer& source, const MeshLayout& from, const RawBuffer& target,
                  const MeshLayout& to, kernel::host::RunMove move);

 private:
  const DeviceState& state_;
  Buffer<u32> out_{state_.device, 0}, in_{state_.device, 0};
  Kernel<kernel::host::RunsSignature> move_{state_.device, mesh_runs_program(), "move_runs"};
};

}  // namespace lockstep
