#include "forces/pme/mesh.hpp"

#include <numbers>

#include "core/portable_math.hpp"
#include "forces/pme/mesh_programs.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

using kernel::host::MeshShape;
using kernel::host::MeshWave;

/// The CPU reads and writes eight points of a row at a time.
constexpr u32 row_padding = 7;

bool is_native(const Device& device) { return device.info().backend == Backend::cpu; }

/// As kernels/forces/pme/gpu/mesh_transforms.h lays it out.
u32 scratch_for(u32 points, u32 lines) {
  return points * (sizeof(MeshWave) + 2 * (lines | 1) * 2 * sizeof(float));
}

u32 plane_scratch_for(const MeshShape& shape) {
  return (shape.x + shape.y) * sizeof(MeshWave) +
         2 * sizeof(float) * 2 * PLANE_POINTS(shape.x, shape.y);
}

/// That saves two launches, which are most of the time of a small mesh.
bool goes_by_planes(const DeviceInfo& device, const MeshShape& shape) {
  return device.backend != Backend::cpu && shape.y % 2 == 0 &&
         plane_scratch_for(shape) <= std::min(device.local_memory, 40u << 10);
}

u32 modes_along(const Device& device, u32 points) {
  return round_up(points / 2 + 1, is_native(device) ? device.info().vector_lanes : 1);
}

MeshShape mesh_shape_for(const DeviceState& state, const CoulombPotential& entry) {
  const std::array<u32, 3> n = entry.mesh_for(state.metadata.front().mesh_box());
  for (const System& metadata : state.metadata) {
    if (entry.mesh_for(metadata.mesh_box()) != n)
      throw InputError("replicas must have boxes that give the same mesh");
  }
  const u32 row = round_up(n[0] + row_padding, 4u);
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
          rows * row,
          rows * modes_along(state.device, n[0]),
          static_cast<float>(scale),
          portable::to_float(strength),
          ~state.topology.species_mask,
          portable::to_float(portable::power(std::numbers::pi / entry.alpha, 2))};
}

std::vector<MeshWave> waves_of(const MeshShape& shape) {
  std::vector<MeshWave> waves;
  for (const u32 n : {shape.x, shape.y, shape.z}) {
    for (u32 k = 0; k < n; ++k) {
      const double angle = 2 * std::numbers::pi * k / n;
      // The spline is 1, 11, 11 and 1 over 24 at whole points. It has nothing of the shortest wave.
      const double smoothing = (11 * portable::cos(angle / 2) + portable::cos(1.5 * angle)) / 12;
      const auto exact = [](double part) {
        return std::abs(part) < 1e-12 ? 0 : static_cast<float>(part);
      };
      waves.push_back({exact(portable::cos(angle)), exact(-portable::sin(angle)),
                       static_cast<float>(2 * k > n ? static_cast<double>(k) - n : k),
                       2 * k == n ? 0 : static_cast<float>(1 / (smoothing * smoothing))});
    }
  }
  return waves;
}

}  // namespace

Mesh::Mesh(DeviceState& state, const CoulombPotential& entry)
    : state_(state),
      shape_(mesh_shape_for(state, entry)),
      modes_along_x_(modes_along(state.device, shape_.x)),
      charges_(state.device, u64{shape_.points} * state.replica_count()),
      spectrum_(state.device, 2 * u64{shape_.modes} * state.replica_count()),
      potential_(state.device, charges_.size()),
      waves_(uploaded(state.device, waves_of(shape_))),
      along_z_(transform_for("convolve_along_z", shape_.z, modes_along_x_ * shape_.y)) {
  if (goes_by_planes(state.device.info(), shape_)) {
    forth_ = {plane_transform("transform_charge_planes")};
    back_ = {plane_transform("transform_potential_planes")};
    return;
  }
  const u32 row_pairs = divide_up(shape_.y * shape_.z, 2u);
  const TransformPass along_y =
      transform_for("transform_along_y", shape_.y, modes_along_x_ * shape_.z);
  forth_ = {transform_for("transform_charges", shape_.x, row_pairs), along_y};
  back_ = {along_y, transform_for("transform_potential", shape_.x, row_pairs)};
}

Mesh::TransformPass Mesh::plane_transform(const std::string& name) const {
  const std::array sizes = {shape_.x, shape_.y, shape_.z, shape_.row};
  auto kernel =
      load_fitting<kernel::host::TransformSignature>(state_.device, name, 256, [&](u32 size) {
        return plane_program(size,
                             std::span(sizes).first(state_.device.info().gpu ? sizes.size() : 0));
      });
  kernel.set_scratch(plane_scratch_for(shape_));
  return {kernel, shape_.z * kernel.group_size()};
}

Mesh::TransformPass Mesh::transform_for(const std::string& name, u32 points, u32 lines) const {
  using Signature = kernel::host::TransformSignature;
  const DeviceInfo& device = state_.device.info();
  if (is_native(state_.device))
    return {{state_.device, {}, name, 1}, divide_up(lines, device.vector_lanes)};

  // Four lines fill a sector of memory. More only help where there are plenty for every compute
  // unit. All sweeps take the same number, and so share a program.
  const u32 longest = std::max({shape_.x, shape_.y, shape_.z});
  const u64 plenty =
      u64{shape_.modes} / longest * state_.replica_count() / (8 * device.compute_units);
  u32 count = device.gpu ? static_cast<u32>(std::bit_floor(std::clamp<u64>(plenty, 4, 16))) : 4;
  while (count > 1 && scratch_for(longest, count) > device.local_memory / 2) count /= 2;
  if (scratch_for(longest, count) > device.local_memory)
    throw ResourceError("the device has too little local memory for this mesh");
  const u32 group = device.gpu ? std::clamp(std::bit_ceil(count * longest / 3), 64u, 256u) : 64;
  // Only a GPU gains from known sizes what compiling for each mesh costs.
  const std::array sizes = {shape_.x, shape_.y, shape_.z, shape_.row};
  auto kernel = load_fitting<Signature>(state_.device, name, group, [&](u32 size) {
    count = std::min(count, size);
    return transform_program(count, size, std::span(sizes).first(device.gpu ? sizes.size() : 0));
  });
  kernel.set_scratch(scratch_for(points, count));
  return {kernel, divide_up(lines, count) * kernel.group_size()};
}

bool Mesh::suits(const CoulombPotential& entry) const {
  const MeshShape now = mesh_shape_for(state_, entry);
  return now.x == shape_.x && now.y == shape_.y && now.z == shape_.z;
}

void Mesh::solve(const kernel::ForcePass& pass, const Buffer<i64>& stripes,
                 const Buffer<kernel::Replica>& replicas, u32 count) const {
  const auto run = [&](const TransformPass& transform, bool inverse) {
    transform.kernel(transform.items, count, replicas, charges_, spectrum_, potential_, waves_,
                     shape_, pass, stripes, inverse);
  };
  for (const TransformPass& transform : forth_) run(transform, false);
  run(along_z_, false);
  for (const TransformPass& transform : back_) run(transform, true);
}

}  // namespace lockstep
