#include "neighbor/cell_sort.hpp"

namespace lockstep {
namespace {

// Each block adds up the sums of all blocks before it, so there must not be too many.
constexpr u32 most_blocks = 1024;
constexpr u32 fewest_block_cells = 1024;

Kernel<kernel::host::ScanSignature> load_scan(Device& device, const std::string& name,
                                              bool tilted) {
  const Backend backend = device.info().backend;
  // On the CPU, a block is one work item.
  return load_fitting<kernel::host::ScanSignature>(
      device, name, backend == Backend::cpu ? 1 : search_group_size,
      [&](u32 size) { return search_program(backend, tilted, size); });
}

}  // namespace

CellSort::CellSort(DeviceState& state, u32 cells, bool tilted)
    : state_(state),
      entries_(cells + 1),
      count_cells_(state.device, common_program(), "count_cells"),
      sum_blocks_(load_scan(state.device, "sum_blocks", tilted)),
      scan_cells_(load_scan(state.device, "scan_cells", tilted)),
      sort_atoms_(state.device, common_program(), "sort_atoms"),
      block_cells_(round_up(divide_up(entries_, most_blocks), fewest_block_cells)),
      blocks_(divide_up(entries_, block_cells_)),
      counts_(state.device, u64{entries_} * state.replica_count()),
      starts_(state.device, counts_.size()),
      block_sums_(state.device, u64{blocks_} * state.replica_count()) {
  for (u32 replica = 0; replica < state.replica_count(); ++replica)
    state.records[replica].first_cell = replica * entries_;
}

void CellSort::sort() {
  const u32 replicas = state_.replica_count();
  const AtomArrays& from = state_.now;
  const AtomArrays& to = state_.spare;
  const auto for_each_block = [&](const Kernel<kernel::host::ScanSignature>& kernel) {
    kernel(u64{blocks_} * kernel.group_size(), replicas, counts_, starts_, block_sums_, entries_,
           block_cells_, blocks_, state_.slots);
  };
  count_cells_(state_.atoms, replicas, state_.replicas, from.positions, counts_, state_.targets);
  if (blocks_ > 1) for_each_block(sum_blocks_);
  for_each_block(scan_cells_);
  sort_atoms_(state_.atoms, replicas, state_.replicas, starts_, state_.targets, from.positions,
              from.fine_positions, from.velocities, from.images, to.positions, to.fine_positions,
              to.velocities, to.images, state_.references, state_.topology.slots_by_id,
              state_.topology.source != nullptr);
  std::swap(state_.now, state_.spare);
}

}  // namespace lockstep
