#include "forces/pme/mesh_programs.hpp"

#include <fmt/ranges.h>

namespace lockstep {

Program transform_program(u32 lines, u32 group_size, std::span<const u32> sizes) {
  Program program = {
      "forces/pme/gpu/mesh_transforms.h",
      {{"LINES", fmt::format("{}u", lines)}, {"GROUP_SIZE", std::to_string(group_size)}}};
  if (!sizes.empty()) program.defines["MESH_SIZES"] = fmt::format("{}", fmt::join(sizes, ", "));
  return program;
}

Program plane_program(u32 group_size, std::span<const u32> sizes) {
  return {"forces/pme/gpu/mesh_planes.h", transform_program(0, group_size, sizes).defines};
}

Program charge_program(u32 terms, u32 group_size) {
  Program program = {
      group_size > 0 ? "forces/pme/gpu/mesh_windows.h" : "forces/pme/gpu/mesh_atoms.h",
      {{"GROUP_SIZE", std::to_string(group_size)}}};
  if (terms > 0) program.defines["SCREENING_TERMS"] = fmt::format("{}u", terms);
  return program;
}

}  // namespace lockstep
