#pragma once

#include <span>

#include "device/kernel.hpp"

namespace lockstep {

/// `sizes` are a MeshShape's x, y, z and row, or none for a program that takes any mesh.
Program transform_program(u32 lines, u32 group_size, std::span<const u32> sizes = {});
/// The same for whole planes.
Program plane_program(u32 group_size, std::span<const u32> sizes);

/// The kernels between the charges and the mesh. They go by tiles, or by atoms for a `group_size`
/// of 0. `terms` are those of the screening, or 0 for any.
Program charge_program(u32 terms, u32 group_size);

}  // namespace lockstep
