#include "forces/pme/mesh_transfer.hpp"

#include "forces/pair/pair_programs.hpp"
#include "forces/pme/mesh_programs.hpp"
#include "neighbor/tiled_atoms.hpp"

namespace lockstep {
namespace {

using kernel::host::MeshWindow;

class TransferByAtoms final : public MeshTransfer {
 public:
  TransferByAtoms(DeviceState& state, const Mesh* mesh, u32 terms)
      : state_(state),
        mesh_(mesh),
        spread_(state.device, charge_program(terms, 0), "spread_charges"),
        finish_(state.device, charge_program(terms, 0), "finish_coulomb") {
    if (native_) spread_ = {state.device, {}, "spread_charges", 1};
  }

  void spread(const kernel::ForcePass& /*pass*/) override {
    const u32 slabs = std::min(state_.device.info().compute_units, mesh_->shape().brick.z.starts);
    spread_(native_ ? slabs : u64{state_.atoms} * SPLINE_ORDER, state_.replica_count(),
            state_.replicas, state_.now.positions, state_.references, mesh_->charges(),
            mesh_->shape(), slabs);
  }

  void spread_and_clear(const kernel::ForcePass& pass) override {
    if (!clear_) clear_.emplace(state_.device, force_program(), "clear_forces");
    state_.launch(*clear_, state_.atoms, pass, state_.energies);
    if (mesh_ != nullptr) spread(pass);
  }

  void finish(const Buffer<kernel::PairRow>& table, const kernel::ForcePass& given,
              const Buffer<i64>& stripes) override {
    kernel::ForcePass pass = given;
    pass.actions &= ~BESIDE_LAST;  // Its kernel waits all the same.
    state_.launch(finish_, state_.atoms, state_.topology.exclusions, state_.topology.slots_by_id,
                  table, mesh_ != nullptr ? mesh_->potential() : no_potential_,
                  mesh_ != nullptr ? mesh_->shape() : kernel::host::MeshShape{}, pass, stripes,
                  state_.energies, state_.virials);
  }

 private:
  DeviceState& state_;
  const Mesh* mesh_;
  bool native_ = state_.device.info().backend == Backend::cpu;
  Buffer<float> no_potential_{state_.device, 0};
  Kernel<kernel::host::SpreadSignature> spread_;
  Kernel<kernel::host::CoulombSignature> finish_;
  std::optional<Kernel<decltype(kernel::host::clear_forces)>> clear_;
};

u32 bytes_of(MeshWindow window) { return round_up(window.x * window.y * window.z, 4u) * 4; }

/// Empty if tiles are not compact, or cover too many points.
std::optional<MeshWindow> window_for(const DeviceState& state, kernel::host::MeshShape mesh) {
  const std::array points = {mesh.x, mesh.y, mesh.z};
  std::array<u32, 3> spans{};
  double drift = 0;
  for (u32 replica = 0; replica < state.replica_count(); ++replica) {
    const kernel::Replica& record = state.records[replica];
    if (record.grid.x.fold * record.grid.y.fold * record.grid.z.fold > 1) return std::nullopt;
    const std::array tiles = {record.tiling.x.tiles, record.tiling.y.tiles, record.tiling.z.tiles};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      spans[axis] = std::max(spans[axis], divide_up(points[axis], tiles[axis]));
      drift = std::max(drift, 1.0 * record.most_displacement_limit * points[axis] /
                                  state.boxes[replica].widths()[axis]);
    }
  }
  if (drift > SPLINE_ORDER) return std::nullopt;
  const auto margin = static_cast<u32>(std::ceil(drift));
  const auto edge = [&](std::size_t axis) {
    return std::min(spans[axis] + 1 + 2 * margin, points[axis]) + SPLINE_ORDER - 1;
  };
  const MeshWindow window = {edge(0), edge(1), edge(2), margin};
  if (std::max({window.x, window.y, window.z}) > MOST_WINDOW_EDGE ||
      bytes_of(window) > std::min(4 * MOST_WINDOW_POINTS, state.device.info().local_memory / 8 * 7))
    return std::nullopt;
  return window;
}

class TransferByTiles final : public MeshTransfer {
 public:
  TransferByTiles(DeviceState& state, const Mesh& mesh, const TiledAtoms& list, MeshWindow window,
                  u32 terms)
      : state_(state),
        mesh_(mesh),
        list_(list),
        window_(window),
        spread_(load<kernel::host::SpreadTilesSignature>("spread_tiles", terms)),
        finish_(load<kernel::host::FinishTilesSignature>("finish_tiles", terms)),
        tally_(load<kernel::host::FinishTilesSignature>("finish_tallied_tiles", terms)) {}

  void spread(const kernel::ForcePass& pass) override { queue_spread(pass, false); }

  void spread_and_clear(const kernel::ForcePass& pass) override { queue_spread(pass, true); }

  void finish(const Buffer<kernel::PairRow>& table, const kernel::ForcePass& pass,
              const Buffer<i64>& stripes) override {
    const auto& kernel = (pass.actions & kernel::TALLY) != 0 ? tally_ : finish_;
    state_.launch(kernel, u64{list_.tile_room().tiles} * kernel.group_size(),
                  state_.topology.exclusions, state_.topology.slots_by_id, table, mesh_.potential(),
                  mesh_.shape(), pass, stripes, state_.energies, state_.virials, list_.tiles(),
                  list_.rows(), list_.tile_room(), window_);
  }

 private:
  void queue_spread(const kernel::ForcePass& pass, bool clearing) {
    state_.launch(spread_, u64{list_.tile_room().tiles} * spread_.group_size(), mesh_.charges(),
                  mesh_.shape(), pass, clearing, state_.energies, list_.tiles(), list_.rows(),
                  list_.tile_room(), window_);
  }

  template <class Signature>
  Kernel<Signature> load(const std::string& name, u32 terms) const {
    // So many groups of this size fit a compute unit at once as it has tiles, up to five.
    const u32 group = state_.system_atoms / list_.tile_room().tiles > 140 ? 256 : 160;
    auto kernel =
        load_fitting<Signature>(state_.device, name, state_.device.info().gpu ? group : 64,
                                [&](u32 size) { return charge_program(terms, size); });
    kernel.set_scratch(bytes_of(window_));
    return kernel;
  }

  DeviceState& state_;
  const Mesh& mesh_;
  const TiledAtoms& list_;
  MeshWindow window_;
  Kernel<kernel::host::SpreadTilesSignature> spread_;
  Kernel<kernel::host::FinishTilesSignature> finish_, tally_;
};

}  // namespace

std::unique_ptr<MeshTransfer> mesh_transfer(DeviceState& state, const Mesh* mesh,
                                            const Lists& lists, u32 terms) {
  // Only a GPU gains from known terms what compiling for them costs.
  if (!state.device.info().gpu) terms = 0;
  const auto* list = dynamic_cast<const TiledAtoms*>(lists.search.get());
  if (mesh != nullptr && list != nullptr) {
    if (const std::optional<MeshWindow> window = window_for(state, mesh->shape()))
      return std::make_unique<TransferByTiles>(state, *mesh, *list, *window, terms);
  }
  return std::make_unique<TransferByAtoms>(state, mesh, terms);
}

}  // namespace lockstep
