#include "forces/pme/mesh.hpp"

#include <numbers>

#include "core/portable_math.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

using kernel::host::MeshShape;

MeshShape mesh_shape_for(const DeviceState& state, const CoulombPotential& entry) {
  const std::array<u32, 3> n = entry.mesh_for(state.metadata.front().mesh_box());
  for (const System& metadata : state.metadata) {
    if (entry.mesh_for(metadata.mesh_box()) != n)
      throw InputError("replicas must have boxes that give the same mesh");
  }
  const u32 row = MESH_ROW(n[0]);
  const u32 rows = n[1] * n[2];
  // The largest charge is 2^21 integers, so a point holds 512 of them, or more on a coarse mesh.
  const double scale = 0x1p-9 / std::bit_ceil(divide_up(state.system_atoms, rows * n[0]));
  const double unit = state.topology.charge_unit;
  // The transform along x doubles the modes.
  const double strength = entry.constant * unit * unit / state.units.force_quantum / scale / 2;
  return {n[0],
          n[1],
          n[2],
          row,
          n[1] * row,
          rows * row,
          rows * round_up(n[0] / 2 + 1, mode_lanes(state.device)),
          static_cast<float>(scale),
          portable::to_float(strength),
          ~state.topology.species_mask,
          portable::to_float(portable::power(std::numbers::pi / entry.alpha, 2)),
          {{0, n[0]}, {0, n[1]}, {0, n[2]}}};
}

}  // namespace

Mesh::Mesh(DeviceState& state, const CoulombPotential& entry)
    : state_(state), whole_(mesh_shape_for(state, entry)) {
  if (!state.domain.split()) return;
  shared_.emplace(Shared{planes_to_rows(state, whole_, mode_lanes(state.device), slabs_),
                         Redistribution(state),
                         whole_,
                         {state.device, 0},
                         {state.device, 0}});
}

bool Mesh::suits(const CoulombPotential& entry) const {
  const MeshShape now = mesh_shape_for(state_, entry);
  return now.x == whole_.x && now.y == whole_.y && now.z == whole_.z;
}

void Mesh::follow_domain() {
  if (!shared_) return;
  const Domain& domain = state_.domain;
  std::vector<MeshShape> bricks(domain.ranks());
  for (u32 rank = 0; rank < domain.ranks(); ++rank)
    bricks[rank] = brick_of(whole_, domain.range_of(rank, state_.boxes.front()));
  if (std::ranges::equal(std::as_bytes(std::span(bricks)),
                         std::as_bytes(std::span(shared_->bricks))))
    return;
  shared_->gathering.emplace(bricks_to_planes(state_, whole_, bricks, slabs_));
  shared_->brick = bricks[domain.rank()];
  shared_->bricks = std::move(bricks);
  shared_->charges.reallocate(shared_->brick.points);
  shared_->potential.reallocate(shared_->brick.points);
}

void Mesh::solve(const kernel::ForcePass& pass, const Buffer<i64>& stripes,
                 const Buffer<kernel::Replica>& replicas, u32 count) {
  const MeshTransforms::Job job = {pass, stripes, replicas, count};
  if (!shared_) {
    transforms_.forth(job);
    transforms_.convolve(job);
    transforms_.back(job);
    return;
  }
  using namespace kernel::host;
  Redistribution& redistribute = shared_->redistribute;
  const auto& [brick, slab] = shared_->gathering.value();
  const auto& [planes, rows] = shared_->transposition;
  redistribute(shared_->charges, brick, transforms_.charges(), slab, RUNS_ADD);
  transforms_.forth(job);
  redistribute(transforms_.planes(), planes, transforms_.rows(), rows, RUNS_UNPACK);
  transforms_.convolve(job);
  redistribute(transforms_.rows(), rows, transforms_.planes(), planes, RUNS_UNPACK);
  transforms_.back(job);
  redistribute(transforms_.potential(), slab, shared_->potential, brick, RUNS_UNPACK);
  shared_->charges.clear();
}

}  // namespace lockstep
