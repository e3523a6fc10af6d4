#pragma once

#include "neighbor/cell_sort.hpp"
#include "neighbor/list_geometry.hpp"
#include "neighbor/neighbor_search.hpp"
#include "neighbor/tiled_atoms.hpp"
#include "state/tuning.hpp"

namespace lockstep {

/// The local memory in which the shares of a group's rows meet.
inline u32 sum_bytes(u32 group_size) { return group_size * sizeof(kernel::host::NarrowSum); }

/// A full list by tiles, for devices with local memory. Each tile names the atoms of its halo, and
/// each of its own atoms has a row of 16-bit places in that halo.
class TileList final : public NeighborSearch, public TiledAtoms {
 public:
  struct Halos {
    double uniform_atoms;  ///< The most in a uniform fluid.
    u32 most_atoms;        ///< That the device has room for.
    double candidates;     ///< For each atom that is kept, or 0 if halos are not trimmed.
  };

  /// Whether the device has room for the halos and the list of a uniform fluid.
  static bool fits(const DeviceState& state, const std::vector<ListGeometry>& geometries,
                   const Tuning& tuning);

  TileList(DeviceState& state, const std::vector<ListGeometry>& geometries, const Tuning& tuning);

  void rebuild(u32 elapsed) override;
  const Buffer<u32>& cell_starts() const override { return sort_.cell_starts(); }
  std::optional<Tuning> grow(const kernel::Flags& flags) override;
  std::vector<std::pair<u32, u32>> listed_pairs(u32 replica) const override;

  bool trimmed() const { return room_.candidates > 0; }
  const Buffer<kernel::Tile>& tiles() const override { return tiles_; }
  const Buffer<kernel::TileRow>& rows() const override { return rows_; }
  kernel::TileRoom tile_room() const override { return room_; }
  /// With the group size for these tiles.
  const Tuning& grouped() const { return grouped_; }

  /// The local memory of a halo.
  u32 halo_bytes() const { return room_.halo_atoms * sizeof(kernel::Position); }

  /// Calls a kernel whose parameters begin with TILE_FORCES_PARAMETERS, a group for each tile.
  template <class Kernel, class... Rest>
  void launch(Kernel& kernel, u32 more_scratch, const Rest&... rest) const {
    kernel.set_scratch(halo_bytes() + more_scratch);
    state_.launch(kernel, u64{room_.tiles} * kernel.group_size(), tiles_, halo_slots_, rows_,
                  entries_, room_, rest...);
  }

 private:
  void allocate();

  DeviceState& state_;
  Tuning tuning_, grouped_;
  Halos halos_;
  u32 table_bytes_;  ///< Of local memory that the build needs besides what goes by the atoms.
  kernel::TileRoom room_;
  CellSort sort_;
  Kernel<kernel::host::BuildTilesSignature> build_;
  std::optional<Kernel<decltype(kernel::host::mark_borders)>> mark_borders_;
  Buffer<kernel::Tile> tiles_;
  Buffer<kernel::TileRow> rows_;
  Buffer<u32> halo_slots_{state_.device, 0};
  Buffer<u32> entries_{state_.device, 0};
};

}  // namespace lockstep
