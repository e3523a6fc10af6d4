#pragma once

#include "forces/coulomb/coulomb_potential.hpp"
#include "forces/pme/mesh_transforms.hpp"

namespace lockstep {

/// The reciprocal part of particle-mesh Ewald, from the charges to the potential on the mesh.
class Mesh {
 public:
  /// Throws InputError or ResourceError if it is too large.
  Mesh(DeviceState& state, const CoulombPotential& entry);

  /// True if the boxes, as they are now, would give a new mesh the same points.
  bool suits(const CoulombPotential& entry) const;

  /// Fits this rank's brick to its atoms, after they have migrated. The shape may change.
  void follow_domain();

  /// Queues the transforms, which leave the charges zero. With TALLY, they add the virial. They
  /// take each replica's box and scale of energies from `replicas`, and solve the first `count` of
  /// them. Ranks do this together.
  void solve(const kernel::ForcePass& pass, const Buffer<i64>& stripes,
             const Buffer<kernel::Replica>& replicas, u32 count);

  // These are of the part that this rank's atoms reach.
  const kernel::host::MeshShape& shape() const { return shared_ ? shared_->brick : whole_; }
  const Buffer<i32>& charges() const { return shared_ ? shared_->charges : transforms_.charges(); }
  const Buffer<float>& potential() const {
    return shared_ ? shared_->potential : transforms_.potential();
  }

 private:
  /// What only a mesh on several ranks has.
  struct Shared {
    LayoutPair transposition;
    Redistribution redistribute;
    kernel::host::MeshShape brick;
    Buffer<i32> charges;
    Buffer<float> potential;
    std::vector<kernel::host::MeshShape> bricks;  ///< Of all ranks.
    std::optional<LayoutPair> gathering;
  };

  DeviceState& state_;
  kernel::host::MeshShape whole_;
  std::vector<MeshSlabs> slabs_ = slabs_of_ranks(state_.domain, whole_);
  MeshTransforms transforms_{state_, whole_, slabs_[state_.domain.rank()]};
  std::optional<Shared> shared_;
};

}  // namespace lockstep
