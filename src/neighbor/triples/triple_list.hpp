#pragma once

#include "neighbor/cell_sort.hpp"
#include "neighbor/neighbor_search.hpp"
#include "neighbor/tiled_atoms.hpp"
#include "neighbor/triples/triple_room.hpp"

namespace lockstep {

/// `searchers` threads search for each own triple.
Program triple_search_program(bool tilted, u32 group_size, u32 searchers);
Program triple_ring_program(bool tilted, u32 group_size);
Program small_triple_program(u32 group_size);

/// A GPU's half list of triples, in the format of kernels/neighbor/triples/layout.h.
class TripleList final : public NeighborSearch, public TiledAtoms {
 public:
  /// Returns null if no such list suits these boxes and this device. The geometries must have
  /// tiles, and the triples must outlive the list.
  static std::unique_ptr<TripleList> make(DeviceState& state,
                                          const std::vector<ListGeometry>& geometries,
                                          const Tuning& tuning, Triples& triples);

  void rebuild(u32 elapsed) override;
  const Buffer<u32>& cell_starts() const override { return sort_.cell_starts(); }
  /// It notes the need in the triples, for the next list.
  std::optional<Tuning> grow(const kernel::Flags& flags) override;
  std::vector<std::pair<u32, u32>> listed_pairs(u32 replica) const override;

  const Buffer<kernel::Tile>& tiles() const override { return tiles_; }
  const Buffer<kernel::TileRow>& rows() const override { return tile_atoms_; }
  kernel::TileRoom tile_room() const override {
    return {room_.tiles, room_.tiles * room_.tile_atoms};
  }

  bool is_ring() const { return room_.ring > 0; }
  /// A bit for each TripleKind that the entries may have.
  u32 entry_kinds() const { return triples_.entry_kinds; }
  const TripleGroups& groups() const { return groups_; }

  /// Calls a kernel with TRIPLE_FORCES_PARAMETERS. `rest` are those from the table on.
  template <class... Rest>
  void launch(Kernel<kernel::host::TripleForcesSignature>& kernel, const Rest&... rest) const {
    const u32 bytes = room_.halo * TRIPLE_BYTES;
    kernel.set_scratch(bytes, bytes * groups_.per_unit + groups_.spare_bytes);
    kernel(u64{room_.shares} * kernel.group_size(), state_.replica_count(), state_.replicas,
           state_.now.positions, state_.now.fine_positions, boundaries_, blocks_, halo_slots_,
           entries_, room_, rest...);
  }

 private:
  TripleList(DeviceState& state, u32 cells, const Tuning& tuning, Triples& triples,
             const TripleGroups& groups, const kernel::host::TripleRoom& room);

  Program program_for(u32 group_size) const;

  DeviceState& state_;
  Triples& triples_;
  Tuning tuning_;
  TripleGroups groups_;
  kernel::host::TripleRoom room_;
  CellSort sort_;
  /// One of the two builds the list.
  std::optional<Kernel<kernel::host::BuildTriplesSignature>> build_bricks_;
  std::optional<Kernel<kernel::host::BuildRingSignature>> build_ring_;
  Kernel<kernel::host::ShareTriplesSignature> share_;
  Kernel<kernel::host::FindTriplesSignature> find_;
  Buffer<kernel::host::TripleSlots> members_{state_.device, state_.references.size()};
  Buffer<kernel::Tile> tiles_{state_.device, u64{room_.tiles} * state_.replica_count()};
  Buffer<kernel::TileRow> tile_atoms_{state_.device, tiles_.size() * room_.tile_atoms};
  Buffer<kernel::host::TripleShare> boundaries_{state_.device,
                                                u64{room_.shares + 1} * state_.replica_count()};
  Buffer<kernel::host::TripleBlock> blocks_{state_.device,
                                            u64{room_.blocks} * state_.replica_count()};
  Buffer<u32> halo_slots_{state_.device, blocks_.size() * room_.halo * 3};
  Buffer<u32> entries_{state_.device, blocks_.size() * room_.rows* room_.capacity};
  Buffer<u32> drafts_{state_.device, room_.ring > 0 ? 0 : entries_.size()};
};

}  // namespace lockstep
