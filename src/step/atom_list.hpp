#pragma once

#include "step/cell_sort.hpp"
#include "step/list_geometry.hpp"
#include "step/neighbor_search.hpp"

namespace lockstep {

/// A GPU's full list with a row for each atom, in the format of kernels/common/list.h.
class AtomList final : public NeighborSearch {
 public:
  /// The rows of some atoms. A list is split where it would pass the device's largest buffer.
  struct Part {
    kernel::ListPart shape;
    Buffer<u32> entries;
  };

  AtomList(DeviceState& state, const std::vector<ListGeometry>& geometries);

  void rebuild(u32 elapsed) override;
  std::optional<Tuning> grow(const kernel::Flags& flags) override;
  std::vector<std::pair<u32, u32>> listed_pairs(u32 replica) const override;

  const std::vector<Part>& parts() const { return parts_; }
  const Buffer<u32>& lengths() const { return lengths_; }

 private:
  void allocate(double longest_row);

  DeviceState& state_;
  CellSort sort_;
  Kernel<kernel::host::BuildListSignature> build_;
  Buffer<u32> lengths_;
  std::vector<Part> parts_;
};

}  // namespace lockstep
