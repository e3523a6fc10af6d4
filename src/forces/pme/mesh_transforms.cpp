#include "forces/pme/mesh_transforms.hpp"

#include <numbers>

#include "core/portable_math.hpp"
#include "forces/pme/mesh_programs.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

using kernel::host::MeshShape;
using kernel::host::MeshWave;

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

void add_waves(std::vector<MeshWave>& waves, u32 n, MeshRange range) {
  for (u32 k = range.first; k < range.first + range.count; ++k) {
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

}  // namespace

u32 mode_lanes(const Device& device) { return is_native(device) ? device.info().vector_lanes : 1; }

MeshTransforms::MeshTransforms(const DeviceState& state, const MeshShape& whole, MeshSlabs slabs)
    : state_(state),
      of_planes_(slab_of(whole, {0, whole.y}, slabs.planes.count)),
      of_rows_(slab_of(whole, slabs.rows, whole.z)) {
  if (state.domain.split()) rows_.emplace(state.device, 2 * u64{of_rows_.shape.modes});
  if (slabs.rows.count > 0)
    along_z_ =
        line_transform(of_rows_, "convolve_along_z", whole.z, of_rows_.shape.modes / whole.z);
  if (slabs.planes.count == 0) return;
  if (goes_by_planes(state.device.info(), whole)) {
    forth_ = {plane_transform("transform_charge_planes")};
    back_ = {plane_transform("transform_potential_planes")};
    return;
  }
  const u32 row_pairs = divide_up(whole.y * slabs.planes.count, 2u);
  const Pass along_y =
      line_transform(of_planes_, "transform_along_y", whole.y, of_planes_.shape.modes / whole.y);
  forth_ = {line_transform(of_planes_, "transform_charges", whole.x, row_pairs), along_y};
  back_ = {along_y, line_transform(of_planes_, "transform_potential", whole.x, row_pairs)};
}

MeshTransforms::Slab MeshTransforms::slab_of(const MeshShape& whole, MeshRange rows,
                                             u32 planes) const {
  MeshShape shape = whole;
  shape.y = rows.count;
  shape.z = planes;
  shape.plane = whole.row * rows.count;
  shape.points = shape.plane * planes;
  shape.modes = whole.modes / (whole.y * whole.z) * rows.count * planes;
  std::vector<MeshWave> waves;
  add_waves(waves, whole.x, {0, whole.x});
  add_waves(waves, whole.y, rows);
  add_waves(waves, whole.z, {0, whole.z});
  return {shape, uploaded(state_.device, waves)};
}

MeshTransforms::Pass MeshTransforms::plane_transform(const std::string& name) const {
  const MeshShape& shape = of_planes_.shape;
  const std::array sizes = {shape.x, shape.y, shape.z, shape.row};
  auto kernel =
      load_fitting<kernel::host::TransformSignature>(state_.device, name, 256, [&](u32 size) {
        return plane_program(size,
                             std::span(sizes).first(state_.device.info().gpu ? sizes.size() : 0));
      });
  kernel.set_scratch(plane_scratch_for(shape));
  return {kernel, shape.z * kernel.group_size()};
}

MeshTransforms::Pass MeshTransforms::line_transform(const Slab& slab, const std::string& name,
                                                    u32 points, u32 lines) const {
  const MeshShape& shape = slab.shape;
  using Signature = kernel::host::TransformSignature;
  const DeviceInfo& device = state_.device.info();
  if (is_native(state_.device))
    return {{state_.device, {}, name, 1}, divide_up(lines, device.vector_lanes)};

  // Four lines fill a sector of memory. More only help where there are plenty for every compute
  // unit. All sweeps take the same number, and so share a program.
  const u32 longest = std::max({shape.x, shape.y, shape.z});
  const u64 plenty =
      u64{shape.modes} / longest * state_.replica_count() / (8 * device.compute_units);
  u32 count = device.gpu ? static_cast<u32>(std::bit_floor(std::clamp<u64>(plenty, 4, 16))) : 4;
  while (count > 1 && scratch_for(longest, count) > device.local_memory / 2) count /= 2;
  if (scratch_for(longest, count) > device.local_memory)
    throw ResourceError("the device has too little local memory for this mesh");
  const u32 group = device.gpu ? std::clamp(std::bit_ceil(count * longest / 3), 64u, 256u) : 64;
  // Only a GPU gains from known sizes what compiling for each mesh costs.
  const std::array sizes = {shape.x, shape.y, shape.z, shape.row};
  auto kernel = load_fitting<Signature>(state_.device, name, group, [&](u32 size) {
    count = std::min(count, size);
    return transform_program(count, size, std::span(sizes).first(device.gpu ? sizes.size() : 0));
  });
  kernel.set_scratch(scratch_for(points, count));
  return {kernel, divide_up(lines, count) * kernel.group_size()};
}

void MeshTransforms::queue(const Pass& pass, const Slab& slab, const Buffer<float>& spectrum,
                           const Job& job, bool inverse) const {
  pass.kernel(pass.items, job.count, job.replicas, charges_, spectrum, potential_, slab.waves,
              slab.shape, job.pass, job.stripes, inverse);
}

void MeshTransforms::forth(const Job& job) const {
  for (const Pass& pass : forth_) queue(pass, of_planes_, planes_, job, false);
}

void MeshTransforms::convolve(const Job& job) const {
  if (along_z_) queue(*along_z_, of_rows_, rows(), job, false);
}

void MeshTransforms::back(const Job& job) const {
  for (const Pass& pass : back_) queue(pass, of_planes_, planes_, job, true);
}

}  // namespace lockstep
