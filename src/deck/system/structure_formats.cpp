#include "deck/system/structure_formats.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "deck/system/system_parts.hpp"
#include "formats/structure/extended_xyz.hpp"
#include "formats/text.hpp"

namespace lockstep {
namespace {

/// Returns the format that a file's name indicates, or null.
const StructureFormat* format_of_name(const std::filesystem::path& path) {
  const std::filesystem::path name =
      lowercase((path.extension() == ".gz" ? path.stem() : path.filename()).string());
  const StructureFormat* by_prefix = nullptr;
  for (const StructureFormat& format : structure_formats()) {
    if (std::ranges::count(format.extensions, name.extension().string()) > 0) return &format;
    for (const std::string& prefix : format.prefixes) {
      if (name.string().starts_with(prefix)) by_prefix = &format;
    }
  }
  return by_prefix;
}

}  // namespace

const std::vector<StructureFormat>& structure_formats() {
  static const std::vector<StructureFormat> all = {
      {.name = "xyz",
       .title = "Extended XYZ",
       .extensions = {".xyz", ".extxyz"},
       .reader = read_extended_xyz,
       .aliases = {"extxyz"},
       .pads_open_axes = false},
      {.name = "h5",
       .title = "a trajectory or checkpoint of Lockstep's",
       .extensions = {".h5", ".h5md", ".hdf5"},
       .reader = read_stored,
       .noun = "a trajectory or a checkpoint",
       .earlier_run = true},
      {.name = "lammps",
       .title = "LAMMPS data",
       .extensions = {".data", ".lmp"},
       .reader = read_lammps,
       .prefixes = {"data."},
       .takes_frame = false,
       .takes_box = false,
       .lammps_data = true},
      {.name = "dump",
       .title = "a LAMMPS dump",
       .extensions = {".dump", ".lammpstrj", ".lammpsdump"},
       .reader = read_lammps_dump,
       .aliases = {"lammpstrj"},
       .prefixes = {"dump."},
       .noun = "a LAMMPS dump",
       .takes_box = false},
      {.name = "vasp",
       .title = "VASP's POSCAR",
       .extensions = {".vasp", ".poscar"},
       .reader = read_poscar,
       .aliases = {"poscar"},
       .prefixes = {"poscar", "contcar"},
       .noun = "a POSCAR",
       .takes_frame = false,
       .takes_box = false,
       .pads_open_axes = false},
      {.name = "cif",
       .title = "a crystal's CIF",
       .extensions = {".cif"},
       .reader = read_crystal_cif,
       .noun = "a crystal's CIF",
       .takes_box = false,
       .pads_open_axes = false},
      {.name = "pdb", .title = "PDB", .extensions = {".pdb", ".ent"}, .reader = read_pdb},
      {.name = "pdbx", .title = "PDBx", .extensions = {".mmcif", ".pdbx"}, .reader = read_pdbx},
      {.name = "crd",
       .title = "CHARMM's CRD",
       .extensions = {".crd", ".cor"},
       .reader = read_crd,
       .noun = "a CRD file",
       .takes_frame = false},
      {.name = "openmm",
       .title = "OpenMM's State",
       .extensions = {".xml"},
       .reader = read_openmm_state,
       .noun = "OpenMM's State",
       .topology_noun = "System",
       .takes_frame = false},
      {.name = "gro", .title = "GRO", .extensions = {".gro"}, .reader = read_gro},
      {.name = "amber",
       .title = "an Amber restart as text or NetCDF",
       .extensions = {".rst7", ".rst", ".restrt", ".inpcrd", ".ncrst", ".nc"},
       .reader = +[](const std::filesystem::path& path, std::optional<u64> /*frame*/,
                     Problems& problems) { return read_amber_restart(path, problems); },
       .noun = "an Amber restart",
       .topology_noun = "prmtop",
       .takes_frame = false}};
  return all;
}

std::string list_structure_formats(
    const std::function<std::string(const StructureFormat&)>& describe) {
  std::vector<std::string> items;
  for (const bool earlier_run : {false, true}) {
    for (const StructureFormat& format : structure_formats()) {
      if (format.earlier_run == earlier_run) items.push_back(describe(format));
    }
  }
  items.back().insert(0, "or ");
  return fmt::to_string(fmt::join(items, ", "));
}

std::vector<std::string> structure_format_names() {
  std::vector<std::string> names;
  for (const StructureFormat& format : structure_formats()) {
    names.push_back(format.name);
    names.insert(names.end(), format.aliases.begin(), format.aliases.end());
  }
  return names;
}

const StructureFormat* structure_format_of(const Node& section) {
  const Node* given = section.find("format");
  if (given == nullptr) return format_of_name(section["file"].text);
  for (const StructureFormat& format : structure_formats()) {
    if (given->text == format.name || std::ranges::count(format.aliases, given->text) > 0)
      return &format;
  }
  return nullptr;
}

const StructureFormat& format_by_contents(const StructureFormat& named,
                                          const std::filesystem::path& path) {
  if (named.name != "cif" && named.name != "pdbx") return named;
  return *std::ranges::find(structure_formats(), is_crystal_cif(path) ? "cif" : "pdbx",
                            &StructureFormat::name);
}

bool is_named_as_lammps_data(const std::filesystem::path& path) {
  const StructureFormat* format = format_of_name(path);
  return format != nullptr && format->lammps_data;
}

bool is_stored_structure(const Node& system) {
  const StructureFormat* format =
      system.find("file") != nullptr ? structure_format_of(system) : nullptr;
  return format != nullptr && format->earlier_run;
}

}  // namespace lockstep
