#pragma once

#include "forces/pme/mesh.hpp"
#include "neighbor/lists.hpp"

namespace lockstep {

/// The launches between the charges and their mesh.
class MeshTransfer {
 public:
  virtual ~MeshTransfer() = default;

  virtual void spread(const kernel::ForcePass& pass) = 0;
  /// Spreads the charges if there is a mesh, and gives every atom a force of zero.
  virtual void spread_and_clear(const kernel::ForcePass& pass) = 0;
  /// Adds the mesh's forces, if there is one, and corrects the excluded pairs if the pass says
  /// `excluding`.
  virtual void finish(const Buffer<kernel::PairRow>& table, const kernel::ForcePass& pass,
                      const Buffer<i64>& stripes) = 0;
};

/// It goes by the list's tiles where it can. The mesh may be null. It and the lists must outlive
/// the result. `terms` are those of the screening.
std::unique_ptr<MeshTransfer> mesh_transfer(DeviceState& state, const Mesh* mesh,
                                            const Lists& lists, u32 terms);

}  // namespace lockstep
