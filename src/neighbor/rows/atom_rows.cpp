#include "neighbor/rows/atom_rows.hpp"

#include "neighbor/search_program.hpp"

namespace lockstep {
namespace {

constexpr u32 gpu_slice = 32;

}  // namespace

AtomRows::AtomRows(DeviceState& state, double longest_row, double shortfall)
    : state_(state),
      shortfall_(static_cast<float>(shortfall * (1 - 0x1p-18))),
      build_(load_fitting<kernel::host::BuildListSignature>(
          state.device, "build_list", search_group_size,
          [&](u32 size) {
            return search_program(state.device.info().backend, state.pair_geometry(), size);
          })),
      lengths_(state.device, state.references.size()) {
  allocate(longest_row);
}

void AtomRows::grow(const kernel::Flags& flags) {
  if (flags.longest_row > parts_.front().shape.capacity) allocate(1.08 * flags.longest_row + 4);
}

void AtomRows::allocate(double longest_row) {
  const u32 capacity = round_up(static_cast<u32>(std::min<double>(longest_row, state_.atoms)), 4u);
  const u64 slice_bytes = u64{gpu_slice} * capacity * sizeof(u32) * state_.replica_count();
  const u64 most_rows =
      gpu_slice * std::max<u64>(1, state_.device.info().largest_buffer / slice_bytes);

  parts_.clear();
  for (u32 first = 0; first < state_.atoms; first += parts_.back().shape.rows) {
    const auto rows =
        static_cast<u32>(std::min<u64>(most_rows, round_up(state_.atoms - first, gpu_slice)));
    parts_.push_back({{first, rows, capacity, shortfall_},
                      Buffer<u32>(state_.device, u64{rows} * capacity * state_.replica_count())});
  }
}

void AtomRows::build(const Buffer<u32>& cell_starts, u32 elapsed) {
  for (const Part& part : parts_) {
    build_(part.shape.rows, state_.replica_count(), state_.replicas, state_.now.positions,
           state_.references, cell_starts, part.entries, lengths_, part.shape, elapsed);
  }
}

void AtomRows::prune() {
  if (!state_.topology.excludes) return;
  if (!prune_) {
    prune_.emplace(
        state_.device,
        search_program(state_.device.info().backend, state_.pair_geometry(), build_.group_size()),
        "prune_rows");
  }
  for (const Part& part : parts_) {
    (*prune_)(part.shape.rows, state_.replica_count(), state_.replicas, part.entries, lengths_,
              part.shape, state_.now.fine_positions, state_.topology.exclusions,
              state_.topology.slots_by_id);
  }
}

std::vector<std::pair<u32, u32>> AtomRows::listed_pairs(u32 replica) const {
  const u32 first_slot = state_.records[replica].first_slot;
  const auto atoms = state_.now.fine_positions.download();
  const auto lengths = lengths_.download();
  std::vector<std::pair<u32, u32>> pairs;
  for (const Part& part : parts_) {
    const auto entries = part.entries.download();
    for (u32 row = 0; row < part.shape.rows && part.shape.first_atom + row < state_.atoms; ++row) {
      const u32 slot = first_slot + part.shape.first_atom + row;
      const u64 offset = kernel::host::row_offset(part.shape, replica, row, gpu_slice);
      for (u32 entry = 0; entry < lengths[slot]; ++entry) {
        pairs.emplace_back(
            atoms[slot].id,
            atoms[entries[offset + kernel::host::entry_offset(entry, gpu_slice)]].id);
      }
    }
  }
  return pairs;
}

}  // namespace lockstep
