#include "exports/exports.hpp"

#include <fstream>

namespace lockstep {

const std::vector<Format>& formats() {
  using namespace format_trait;
  static const std::vector<Format> all = {
      {"xyz", {".xyz", ".extxyz"}, derived, write_extended_xyz},
      {"pvd", {".pvd"}, derived, write_vtk_series, vtk_series_frames},
      {"vtp", {".vtp"}, one_frame | derived, write_vtk_frame},
      {"dcd", {".dcd"}, companion, write_dcd},
      {"pdb", {".pdb"}, one_frame, write_pdb},
      {"lammps", {".data", ".lmp"}, one_frame | restart, write_lammps_data, nullptr, "data."},
      {"lammpstrj", {".lammpstrj", ".dump"}, derived, write_lammps_dump, nullptr, "dump."},
      {"vasp", {".vasp"}, one_frame | restart, write_poscar, nullptr, "POSCAR"},
      {"xtc", {".xtc"}, companion | decimals, write_xtc},
      {"trr", {".trr"}, companion, write_trr},
      {"gro", {".gro"}, one_frame | restart | decimals, write_gro},
      {"nc", {".nc", ".ncdf"}, companion, write_amber_trajectory},
      {"rst7", {".rst7", ".inpcrd", ".restrt"}, one_frame | restart | whole, write_amber_restart},
      {"ncrst", {".ncrst"}, one_frame | restart | whole, write_amber_netcdf_restart}};
  return all;
}

bool is_earlier_export(const std::filesystem::path& path) {
  if (std::error_code absent; !is_regular_file(path, absent)) return false;
  std::string head(512, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  // Other programs keep a NetCDF file's title, but put in their own name as its program.
  using namespace std::string_view_literals;
  constexpr std::string_view program = "program\0\0\0\0\2\0\0\0\10Lockstep"sv;
  return head.starts_with(title_mark) ||
         (head.starts_with("CDF") && head.find(program) != std::string::npos) ||
         CompanionStructure::vouches_for(path);
}

}  // namespace lockstep
