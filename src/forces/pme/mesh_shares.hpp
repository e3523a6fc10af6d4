// How ranks share a mesh. Each spreads its charges on a brick, which covers the places of its own
// atoms. The transforms along x and y take slabs of whole planes, and those along z take slabs of
// whole rows along y. A line is transformed whole, as on one rank, so the bits are the same.
#pragma once

#include "forces/pme/redistribution.hpp"

namespace lockstep {

/// Some of the points along an axis.
struct MeshRange {
  u32 first = 0, count = 0;
};

/// The planes and the rows that a rank transforms.
struct MeshSlabs {
  MeshRange planes, rows;
};

/// Returns those of each rank. One that has a slower kind of device than another gets none.
std::vector<MeshSlabs> slabs_of_ranks(const Domain& domain, const kernel::host::MeshShape& whole);

/// Returns the shape of the part of the mesh that atoms in this subdomain reach.
kernel::host::MeshShape brick_of(kernel::host::MeshShape whole, const kernel::Subdomain& subdomain);

/// The two ends of a redistribution.
struct LayoutPair {
  MeshLayout from, to;
};

/// From the bricks to the slabs of planes. There is a brick and a pair of slabs for each rank.
LayoutPair bricks_to_planes(const DeviceState& state, const kernel::host::MeshShape& whole,
                            std::span<const kernel::host::MeshShape> bricks,
                            std::span<const MeshSlabs> slabs);

/// The spectrum from the slabs of planes to those of rows. A device has the real parts of `lanes`
/// modes along x before their imaginary parts.
LayoutPair planes_to_rows(const DeviceState& state, const kernel::host::MeshShape& whole, u32 lanes,
                          std::span<const MeshSlabs> slabs);

}  // namespace lockstep
