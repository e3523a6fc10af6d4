#include "forces/pme/mesh_shares.hpp"

namespace lockstep {
namespace {

using kernel::host::BrickAxis;
using kernel::host::MeshShape;

constexpr u32 stencil_overhang = SPLINE_ORDER - 1;

BrickAxis brick_axis(kernel::SubdomainAxis axis, u32 points) {
  const u64 first = u64{axis.first} * points >> 32;
  const u64 starts = ((u64{axis.first} + axis.extent) * points >> 32) - first + 1;
  if (starts + stencil_overhang >= points) return {0, points};
  return {static_cast<u32>(first), static_cast<u32>(starts)};
}

u32 points_in(BrickAxis axis, u32 points) {
  return std::min(axis.starts + stencil_overhang, points);
}

/// Calls `visit` with the place in the brick, the place in the slab and the length of each run that
/// the two have in common.
void for_common_runs(const MeshShape& brick, const MeshShape& whole, MeshRange planes,
                     const std::function<void(u32, u32, u32)>& visit) {
  const u32 first_x = brick.brick.x.first, length = brick.brick.x.starts + stencil_overhang;
  // A whole row goes with the images that follow its last point.
  const u32 unwrapped = length > whole.x ? length : std::min(length, whole.x - first_x);
  for (u32 k = 0; k < points_in(brick.brick.z, whole.z); ++k) {
    const u32 plane = (brick.brick.z.first + k) % whole.z - planes.first;
    for (u32 j = 0; plane < planes.count && j < points_in(brick.brick.y, whole.y); ++j) {
      const u32 own = k * brick.plane + j * brick.row;
      const u32 row = plane * whole.plane + (brick.brick.y.first + j) % whole.y * whole.row;
      visit(own, row + first_x, unwrapped);
      visit(own + unwrapped, row, length - unwrapped);
    }
  }
}

}  // namespace

std::vector<MeshSlabs> slabs_of_ranks(const Domain& domain, const MeshShape& whole) {
  const std::vector<u32> solvers = domain.fastest_ranks();
  const auto share = [&](std::size_t n, u32 points, u32 multiple) {
    const auto cut = [&](std::size_t part) {
      const auto units = static_cast<u32>(divide_up(points, multiple) * part / solvers.size());
      return std::min(units * multiple, points);
    };
    return MeshRange{cut(n), cut(n + 1) - cut(n)};
  };
  std::vector<MeshSlabs> slabs(domain.ranks());
  // Rows are transformed in pairs, and a slab must not part one.
  for (std::size_t n = 0; n < solvers.size(); ++n)
    slabs[solvers[n]] = {share(n, whole.z, 1 + whole.y % 2), share(n, whole.y, 1)};
  return slabs;
}

MeshShape brick_of(MeshShape whole, const kernel::Subdomain& subdomain) {
  whole.brick = {brick_axis(subdomain.x, whole.x), brick_axis(subdomain.y, whole.y),
                 brick_axis(subdomain.z, whole.z)};
  whole.row = MESH_ROW(whole.brick.x.starts);
  whole.plane = whole.row * points_in(whole.brick.y, whole.y);
  whole.points = whole.plane * points_in(whole.brick.z, whole.z);
  return whole;
}

LayoutPair bricks_to_planes(const DeviceState& state, const MeshShape& whole,
                            std::span<const MeshShape> bricks, std::span<const MeshSlabs> slabs) {
  const u32 own = state.domain.rank();
  const auto of_brick = [&](u32 rank, const MeshLayout::AddRun& add) {
    for_common_runs(bricks[own], whole, slabs[rank].planes,
                    [&](u32 in_brick, u32 /*in_slab*/, u32 length) { add(in_brick, length); });
  };
  const auto of_slab = [&](u32 rank, const MeshLayout::AddRun& add) {
    for_common_runs(bricks[rank], whole, slabs[own].planes,
                    [&](u32 /*in_brick*/, u32 in_slab, u32 length) { add(in_slab, length); });
  };
  return {{state, 1, of_brick}, {state, 1, of_slab}};
}

// A row travels as all its real parts and then all its imaginary ones, whatever the device.
LayoutPair planes_to_rows(const DeviceState& state, const MeshShape& whole, u32 lanes,
                          std::span<const MeshSlabs> slabs) {
  const u32 kept = whole.x / 2 + 1, row_words = 2 * round_up(kept, lanes);
  const u32 longest_run = lanes > 1 ? lanes : kept;
  const auto add_rows = [&](MeshRange planes, MeshRange rows, u32 rows_in_plane,
                            const MeshLayout::AddRun& add) {
    for (u32 k = planes.first; k < planes.first + planes.count; ++k) {
      for (u32 j = rows.first; j < rows.first + rows.count; ++j) {
        for (const u32 part : {0u, lanes}) {
          for (u32 mode = 0; mode < kept; mode += longest_run)
            add((k * rows_in_plane + j) * row_words + 2 * mode + part,
                std::min(longest_run, kept - mode));
        }
      }
    }
  };
  const MeshSlabs own = slabs[state.domain.rank()];
  const auto of_planes = [&](u32 rank, const MeshLayout::AddRun& add) {
    add_rows({0, own.planes.count}, slabs[rank].rows, whole.y, add);
  };
  const auto of_rows = [&](u32 rank, const MeshLayout::AddRun& add) {
    add_rows(slabs[rank].planes, {0, own.rows.count}, own.rows.count, add);
  };
  const u32 stride = lanes > 1 ? 1 : 2;
  return {{state, stride, of_planes}, {state, stride, of_rows}};
}

}  // namespace lockstep
