#pragma once

#include "forces/pme/mesh.hpp"

namespace lockstep {

/// Charges that the atoms' positions do not have. The force of the other charges calls these at the
/// right places among its own launches.
class ExtraCharges {
 public:
  virtual ~ExtraCharges() = default;

  /// Is told the mesh of the coming steps.
  virtual void use(const Mesh& mesh) = 0;
  /// Is told when that mesh has followed the domain.
  virtual void follow_domain() = 0;
  /// Queues adding those of this rank to the meshes.
  virtual void spread(const kernel::ForcePass& pass) const = 0;
  /// Queues solving a second mesh, if it has one.
  virtual void solve(const kernel::ForcePass& pass) = 0;
};

}  // namespace lockstep
