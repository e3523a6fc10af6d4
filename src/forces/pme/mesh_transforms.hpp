#pragma once

#include "forces/pme/mesh_shares.hpp"

namespace lockstep {

/// The number of modes along x whose real parts a device keeps together.
u32 mode_lanes(const Device& device);

/// The Fourier transforms of one rank's slabs of a mesh, which may be all of it.
class MeshTransforms {
 public:
  /// What a solution is for: the first `count` replicas, with their boxes and scales of energies.
  struct Job {
    const kernel::ForcePass& pass;
    const Buffer<i64>& stripes;
    const Buffer<kernel::Replica>& replicas;
    u32 count;
  };

  /// Throws ResourceError if the device cannot transform such a mesh.
  MeshTransforms(const DeviceState& state, const kernel::host::MeshShape& whole, MeshSlabs slabs);

  /// From `charges` to `planes`, along x and y. It leaves the charges zero.
  void forth(const Job& job) const;
  /// Turns `rows` from the charges' into the potential's. With TALLY, it adds the virial.
  void convolve(const Job& job) const;
  /// From `planes` to `potential`.
  void back(const Job& job) const;

  const Buffer<i32>& charges() const { return charges_; }
  const Buffer<float>& potential() const { return potential_; }
  // The spectrum. On one rank, these two are the same.
  const Buffer<float>& planes() const { return planes_; }
  const Buffer<float>& rows() const { return rows_ ? *rows_ : planes_; }

 private:
  /// The kernels take a slab as a mesh with fewer points along one axis.
  struct Slab {
    kernel::host::MeshShape shape;
    Buffer<kernel::host::MeshWave> waves;
  };
  struct Pass {
    Kernel<kernel::host::TransformSignature> kernel;
    u32 items;
  };

  Slab slab_of(const kernel::host::MeshShape& whole, MeshRange rows, u32 planes) const;
  Pass line_transform(const Slab& slab, const std::string& name, u32 points, u32 lines) const;
  Pass plane_transform(const std::string& name) const;
  void queue(const Pass& pass, const Slab& slab, const Buffer<float>& spectrum, const Job& job,
             bool inverse) const;

  const DeviceState& state_;
  Slab of_planes_, of_rows_;
  Buffer<i32> charges_{state_.device, u64{of_planes_.shape.points} * state_.replica_count()};
  Buffer<float> potential_{state_.device, charges_.size()};
  Buffer<float> planes_{state_.device, 2 * u64{of_planes_.shape.modes} * state_.replica_count()};
  std::optional<Buffer<float>> rows_;
  std::optional<Pass> along_z_;
  std::vector<Pass> forth_, back_;
};

}  // namespace lockstep
