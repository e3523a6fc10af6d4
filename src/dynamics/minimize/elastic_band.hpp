#pragma once

#include "dynamics/dynamics_state.hpp"

namespace lockstep {

/// What the nudged elastic band adds to the minimiser. Its images are replicas.
class ElasticBand {
 public:
  using Fire = kernel::host::Fire;

  /// Links the replicas' `fires` into bands. `systems` are the images as they begin. Throws
  /// InstabilityError if a band lacks an image.
  ElasticBand(DynamicsState& dynamics, const Program& program, std::span<const System> systems,
              std::span<Fire> fires);

  /// Before a batch, and after a good one. The host's copy is the snapshot.
  void send() { device_path_.upload(path_); }
  void fetch() { path_ = device_path_.download(); }

  /// Queues the work that turns the tallied forces into those of the band. It uses sample 0.
  void nudge(const Buffer<Fire>& fires) const;
  /// Follows each move of the atoms.
  void follow(const Buffer<Fire>& fires) const {
    dynamics_.launch(follow_, dynamics_.state.atoms, fires, device_path_);
  }

 private:
  void link(std::span<const u32> replicas, std::span<const System> systems, std::span<Fire> fires);

  DynamicsState& dynamics_;
  std::vector<kernel::host::Displacement> path_;
  Buffer<kernel::host::Displacement> device_path_;
  Kernel<decltype(kernel::host::sum_band)> sum_;
  Kernel<decltype(kernel::host::aim_band)> aim_;
  Kernel<decltype(kernel::host::nudge_band)> nudge_;
  Kernel<decltype(kernel::host::follow_band)> follow_;
};

}  // namespace lockstep
