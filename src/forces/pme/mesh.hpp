#pragma once

#include "forces/coulomb/coulomb_potential.hpp"
#include "forces/pme/host.hpp"
#include "state/device_state.hpp"

namespace lockstep {

/// The reciprocal part of particle-mesh Ewald, from the charges to the potential on the mesh.
class Mesh {
 public:
  /// Throws InputError or ResourceError if it is too large.
  Mesh(DeviceState& state, const CoulombPotential& entry);

  /// True if the boxes, as they are now, would give a new mesh the same points.
  bool suits(const CoulombPotential& entry) const;

  /// Queues the transforms, which leave the charges zero. With TALLY, they add the virial. They
  /// take each replica's box and scale of energies from `replicas`, and solve the first `count` of
  /// them.
  void solve(const kernel::ForcePass& pass, const Buffer<i64>& stripes,
             const Buffer<kernel::Replica>& replicas, u32 count) const;

  const kernel::host::MeshShape& shape() const { return shape_; }
  const Buffer<i32>& charges() const { return charges_; }
  const Buffer<float>& potential() const { return potential_; }

 private:
  /// A pass of transforms.
  struct TransformPass {
    Kernel<kernel::host::TransformSignature> kernel;
    u32 items;
  };
  TransformPass transform_for(const std::string& name, u32 points, u32 lines) const;

  TransformPass plane_transform(const std::string& name) const;

  DeviceState& state_;
  kernel::host::MeshShape shape_;
  u32 modes_along_x_;  ///< With the room that the device leaves after them.
  Buffer<i32> charges_;
  Buffer<float> spectrum_;
  Buffer<float> potential_;
  Buffer<kernel::host::MeshWave> waves_;
  TransformPass along_z_;
  std::vector<TransformPass> forth_, back_;  ///< Along x and y, before it and after it.
};

}  // namespace lockstep
